//! The seal of a file of runs: its format, its plan's id, and a CRC-32 of the whole file.
//!
//! It is a value in Parquet's footer, where other readers ignore it. The footer is covered too, and
//! so the seal is found by its text: nothing is parsed before it is known to be sound.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use parquet::file::metadata::KeyValue;

use super::FORMAT;
use super::checksum::{crc_of, damaged};

const OPENING: &str = "sweep seal ";
/// Stands for the checksum's digits while it is computed.
const BLANK: &str = "00000000";
const ID_LENGTH: usize = 16;
/// The seal lies within this many bytes of the end.
const TAIL: u64 = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seal {
    pub format: u32,
    /// The id of the plan by which the file's cells are numbered.
    pub plan: String,
    checksum: String,
    checksum_at: u64,
}

/// The footer's entry, which [`close`] completes.
pub fn blank(plan: &str) -> KeyValue {
    KeyValue::new("sweep.seal".into(), format!("{OPENING}{FORMAT} {BLANK} {plan}"))
}

/// Fills in the checksum of a finished file.
pub fn close(mut file: &File) -> io::Result<Seal> {
    let blank = find(file)?;
    let checksum = checksum(file, blank.checksum_at)?;
    file.seek(SeekFrom::Start(blank.checksum_at))?;
    file.write_all(checksum.as_bytes())?;
    Ok(Seal { checksum, ..blank })
}

/// Reads the whole file. A fault is [`io::ErrorKind::InvalidData`].
pub fn check(file: &File) -> io::Result<Seal> {
    let seal = find(file)?;
    if checksum(file, seal.checksum_at)? != seal.checksum {
        return Err(damaged("it is cut short or corrupt"));
    }
    Ok(seal)
}

/// The seal as it stands, unchecked.
pub fn find(mut file: &File) -> io::Result<Seal> {
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    parse(&tail, start)
        .ok_or_else(|| damaged("it is cut short, or another program has rewritten it"))
}

fn parse(tail: &[u8], start: u64) -> Option<Seal> {
    let opening = tail.windows(OPENING.len()).rposition(|bytes| bytes == OPENING.as_bytes())?;
    let text = String::from_utf8_lossy(&tail[opening + OPENING.len()..]);
    let (format, rest) = text.split_once(' ')?;
    let (checksum, rest) = rest.split_once(' ')?;
    Some(Seal {
        format: format.parse().ok()?,
        plan: rest.get(..ID_LENGTH)?.into(),
        checksum: checksum.into(),
        checksum_at: start + (opening + OPENING.len() + format.len() + 1) as u64,
    })
}

fn checksum(mut file: &File, digits_at: u64) -> io::Result<String> {
    let mut after = Vec::new();
    file.seek(SeekFrom::Start(digits_at + BLANK.len() as u64))?;
    file.read_to_end(&mut after)?;
    file.rewind()?;
    let bytes = file.take(digits_at).chain(BLANK.as_bytes()).chain(&after[..]);
    Ok(format!("{:08x}", crc_of(bytes)?))
}
