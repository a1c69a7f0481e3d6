//! Rows of typed fields, for CSV files, the terminal and the page alike.

use std::borrow::Cow;
use std::io::{self, Write};

use swarm_core::Value;

/// NaN stands for "undefined", which a file leaves empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Field {
    Text(String),
    Count(u64),
    Real(f64),
    /// A fraction, which people read as a percentage.
    Share(f64),
}

impl Field {
    pub const EMPTY: Self = Self::Real(f64::NAN);

    /// With every digit. Text that a spreadsheet would run as a formula gets an apostrophe first.
    fn stored(&self) -> Cow<'_, str> {
        match self {
            Self::Text(text)
                if text
                    .trim_start_matches(' ')
                    .starts_with(['=', '+', '-', '@', '\t', '\r', '\n']) =>
            {
                format!("'{text}").into()
            }
            Self::Text(text) => text.into(),
            Self::Count(count) => count.to_string().into(),
            Self::Real(value) | Self::Share(value) if value.is_nan() => "".into(),
            Self::Real(value) | Self::Share(value) => Value::Number(*value).to_string().into(),
        }
    }
}

macro_rules! field_from {
    ($($from:ty => $make:expr,)*) => {$(
        impl From<$from> for Field {
            fn from(value: $from) -> Self {
                $make(value)
            }
        }
    )*};
}

field_from! {
    String => Field::Text,
    &str => |text: &str| Field::Text(text.into()),
    &String => |text: &String| Field::Text(text.clone()),
    f64 => Field::Real,
    u64 => Field::Count,
    usize => |count| Field::Count(count as u64),
    bool => |flag: bool| Field::Text(flag.to_string()),
    Option<Value> => |value| match value {
        Some(Value::Number(number)) => Field::Real(number),
        Some(Value::Word(word)) => word.into(),
        None => Field::EMPTY,
    },
}

/// A row: each field with the name of its column, so that the two cannot drift apart.
pub type Row = Vec<(Cow<'static, str>, Field)>;

#[macro_export]
macro_rules! row {
    ($($name:expr => $field:expr),* $(,)?) => {
        $crate::rows::Row::from([$(($name.into(), $field.into())),*])
    };
}

/// Writes rows that all have the same columns.
pub fn write_csv<R: std::borrow::Borrow<Row>>(
    out: &mut dyn Write,
    rows: impl IntoIterator<Item = R>,
) -> io::Result<()> {
    let unwrap = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut writer = csv::Writer::from_writer(out);
    for (number, row) in rows.into_iter().enumerate() {
        let row = row.borrow();
        if number == 0 {
            writer.write_record(row.iter().map(|(name, _)| name.as_bytes())).map_err(unwrap)?;
        }
        row.iter()
            .try_for_each(|(_, field)| writer.write_field(field.stored().as_bytes()))
            .map_err(unwrap)?;
        writer.write_record(None::<&[u8]>).map_err(unwrap)?;
    }
    writer.flush()
}
