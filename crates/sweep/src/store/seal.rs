//! The seal of `runs.parquet`: whose runs these are, and a CRC-32 of the whole file.
//!
//! It is a value in Parquet's footer, where other readers ignore it. The footer is covered too, and
//! so the seal is found by its text: nothing is parsed before it is known to be sound.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use parquet::file::metadata::KeyValue;

use super::checksum::{crc_of, damaged};

const OPENING: &str = "sweep seal 1 ";
/// Stands for the checksum's digits while it is computed.
const BLANK: &str = "00000000";
/// The seal lies within this many bytes of the end.
const TAIL: u64 = 4096;

/// The footer's entry, which [`close`] completes.
pub fn blank(id: &str) -> KeyValue {
    KeyValue::new("sweep.seal".into(), format!("{OPENING}{BLANK} {id}"))
}

/// Fills in the checksum of a finished file.
pub fn close(mut file: &File) -> io::Result<()> {
    let (at, _) = find(file)?;
    let digits = checksum(file, at)?;
    file.seek(SeekFrom::Start(at))?;
    file.write_all(digits.as_bytes())
}

pub fn check(file: &File, id: &str) -> io::Result<()> {
    let (at, rest) = find(file)?;
    match rest.strip_prefix(checksum(file, at)?.as_bytes()) {
        None => Err(damaged("it is cut short or corrupt")),
        Some(owner) if owner.starts_with(format!(" {id}").as_bytes()) => Ok(()),
        Some(_) => Err(damaged("it belongs to another experiment")),
    }
}

/// Where the checksum's digits are, and the bytes from there on.
fn find(mut file: &File) -> io::Result<(u64, Vec<u8>)> {
    let start = file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let opening = tail.windows(OPENING.len()).rposition(|bytes| bytes == OPENING.as_bytes());
    let at = OPENING.len()
        + opening.ok_or_else(|| damaged("it is cut short, or another program has rewritten it"))?;
    Ok((start + at as u64, tail.split_off(at)))
}

fn checksum(mut file: &File, digits_at: u64) -> io::Result<String> {
    let mut after = Vec::new();
    file.seek(SeekFrom::Start(digits_at + BLANK.len() as u64))?;
    file.read_to_end(&mut after)?;
    file.rewind()?;
    let bytes = file.take(digits_at).chain(BLANK.as_bytes()).chain(&after[..]);
    Ok(format!("{:08x}", crc_of(bytes)?))
}
