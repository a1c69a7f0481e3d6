//! Bad tables get a message with the place and the fix.

use lanes::Seed;
use rand::RngExt;
use table::{MAX_FILE_BYTES, MAX_ROWS};

use super::*;

#[test]
fn each_fault_is_placed() {
    let damaged = |row: &str| format!("{}\n{row}\n{}", clean(), body());
    for (text, column, parts) in [
        (
            damaged("old,61.5,red,ill"),
            "4",
            &["row 27", "column 1 (\"age\")", "\"old\"", "--text age"][..],
        ),
        (damaged("inf,61.5,red,ill"), "4", &["row 27", "\"inf\""]),
        (damaged("30,\"61,5\",red,ill"), "4", &["row 27", "decimal point"]),
        (damaged("30,61.5,ill"), "4", &["row 27 has 3 cells", "have 4"]),
        (damaged("30,61.5,red,dark,ill"), "4", &["row 27 has 5 cells"]),
        (damaged("30,61.5,red,\"ill"), "4", &["row 27", "quotation mark"]),
        (
            format!("Patients of 2020\n{}", body().replace(',', " ")),
            "4",
            &["row 1", "if it is a title"],
        ),
        (clean() + "30,61", "4", &["row 26 has 2 cells"]),
        (format!("30,61.5,ill\n{}", body()), "4", &["row 1 has 3 cells"]),
        (format!("old,61.5,red,ill\n{}", body()), "4", &["row 1", "\"old\"", "--header yes"]),
        (clean().replace("age,", ""), "diagnosis", &["row 1 has 3 cells"]),
        (clean().replace("well", "ILL"), "4", &["single class \"ill\""]),
        (
            clean().replacen("well", "x", 1).replace("well", "1").replace("ill", "0"),
            "4",
            &["row 3", "\"x\""],
        ),
        (clean(), "weight", &["column 2 (\"weight\")", "continuous"]),
        (with_first_column("who", |i| format!("P{i}")), "who", &["too many for classes"]),
        (clean(), "diagnoses", &["did you mean \"diagnosis\"?"]),
        (clean(), "0", &["from 1 to 4"]),
        (body(), "diagnosis", &["no header"]),
        (clean().replace(',', ":"), "4", &["one column", "--separator"]),
        (HEADER.into(), "diagnosis", &["no rows"]),
        (String::new(), "4", &["no rows"]),
        ("x,y\n1,a\n1,b\n".into(), "y", &["no feature is left"]),
        (format!("1,2,3,class\n{}", "5,1,4,a\n6,2,2,b\n".repeat(4)), "4", &["header or data"]),
    ] {
        assert_refused(read(text, &target(column)), parts);
    }
    assert_refused(read(b"a,b\n1,c\0\n", &target("2")), &["row 2", "NUL"]);
    assert_refused(read(b"\x1f\x8b\x08", &target("2")), &["cannot unpack"]);
    assert_refused(read(b"PAR1\x15 cut short", &target("2")), &["Parquet"]);
    let dropped = ReadOptions { drop: vec!["4".into()], ..target("4") };
    assert_refused(read(clean(), &dropped), &["both dropped and the target"]);
    assert_refused(Table::read(&["no/such/table"], &target("1")), &["cannot read"]);
}

#[test]
fn an_unknown_column_is_told_from_other_faults() {
    let is_unknown = |text: String, options| read(text, &options).unwrap_err().is_unknown_column();
    assert!(is_unknown(clean(), target("height")));
    assert!(is_unknown(clean(), target("5")));
    assert!(is_unknown(clean(), ReadOptions { keep: vec!["height".into()], ..target("4") }));
    assert!(!is_unknown(clean(), target("weight")));
    assert!(!is_unknown(with_first_column("age", |i| i.to_string()), target("age")));
    assert!(!is_unknown(clean() + "there is no column,61.5,red,ill\n", target("4")));
}

#[test]
fn the_text_option_settles_a_mixed_column() {
    let options = ReadOptions { text: vec!["age".into()], ..target("4") };
    let table = read(clean() + "old,61.5,red,ill\n", &options).unwrap();
    assert!(matches!(table.features()[0].values, Values::Text(_)));
}

#[test]
fn limits_are_exact() {
    let rows = "1,a\n2,b\n".repeat(MAX_ROWS / 2);
    assert_eq!(read(format!("x,y\n{rows}"), &target("y")).unwrap().row_count(), MAX_ROWS);
    assert_refused(read(rows + "1,a\n", &target("2")), &["limit of 100000 rows"]);
    let file = tempfile::NamedTempFile::with_prefix("table").unwrap();
    file.as_file().set_len(MAX_FILE_BYTES + 1).unwrap();
    assert_refused(Table::read(&[&file], &target("1")), &["512 MiB"]);
}

#[test]
fn mangled_files_never_panic() {
    let arff = format!(
        "@relation r\n@attribute a real\n@attribute b {{x,y}}\n@data\n{}",
        "1,x\n{0 2,1 y}\n".repeat(3)
    );
    let short = clean().lines().take(6).collect::<Vec<_>>().join("\n");
    let samples =
        [short.replace(',', " "), short, arff, "1 1:2 2:3\n0 2:1\n".repeat(3), "a,b\n1,2\n".into()];
    let pieces = [",", ";", "\n", "\"", " ", "#", "?", "é", "1", ":", "{", "-", "\t", ""];
    let mut rng = Seed(1).rng();
    let mut accepted = 0;
    let mut refused = 0;
    for round in 0..3000 {
        let mut text = samples[round % samples.len()].clone();
        for _ in 0..rng.random_range(1..5) {
            let start = text.floor_char_boundary(rng.random_range(0..=text.len()));
            let end = text.floor_char_boundary(start + rng.random_range(0..6));
            text.replace_range(start..end, pieces[rng.random_range(0..pieces.len())]);
        }
        let header = ["yes", "no", "either"][round % 3].parse().ok();
        match read(&text, &ReadOptions { header, ..ReadOptions::default() }) {
            Ok(_) => accepted += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted and {refused} refused");
}
