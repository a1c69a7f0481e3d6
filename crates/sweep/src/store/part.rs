//! A part: an immutable file of runs, sorted by cell and run.
//!
//! It holds a header (the magic word and the experiment's id), each run as a little-endian `u32`
//! length and its postcard encoding, and last the CRC-32 of all that.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use super::Run;
use super::checksum::{Summed, crc_of, damaged};

const MAGIC: &str = "sweep part 1 ";
const BUFFER: usize = 32 << 10;

fn header(id: &str) -> String {
    format!("{MAGIC}{id}\n")
}

pub fn write<R: std::borrow::Borrow<Run>>(
    out: impl Write,
    id: &str,
    runs: impl Iterator<Item = io::Result<R>>,
) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(BUFFER, Summed::new(out));
    out.write_all(header(id).as_bytes())?;
    let mut bytes = Vec::new();
    for run in runs {
        bytes.clear();
        bytes = postcard::to_extend(run?.borrow(), bytes).map_err(io::Error::other)?;
        out.write_all(&(bytes.len() as u32).to_le_bytes())?;
        out.write_all(&bytes)?;
    }
    out.flush()?;
    let crc = out.get_ref().crc();
    out.write_all(&crc.to_le_bytes())?;
    out.flush()
}

/// Checks the whole file, and then streams its runs. A fault is [`io::ErrorKind::InvalidData`].
pub fn read(mut file: File, id: &str) -> io::Result<impl Iterator<Item = io::Result<Run>> + use<>> {
    let expected = header(id);
    let length = file.metadata()?.len().saturating_sub(4);
    if length < expected.len() as u64 {
        return Err(damaged("it is cut short"));
    }
    file.rewind()?;
    if crc_of((&file).take(length))? != read_u32(&mut file)? {
        return Err(damaged("it is cut short or corrupt"));
    }
    file.rewind()?;
    let mut reader = BufReader::with_capacity(BUFFER, file.take(length));
    let mut bytes = vec![0; expected.len()];
    reader.read_exact(&mut bytes)?;
    if bytes != expected.as_bytes() {
        return Err(damaged("it belongs to another experiment"));
    }
    let mut next = move || {
        if reader.fill_buf()?.is_empty() {
            return Ok(None);
        }
        bytes.resize(read_u32(&mut reader)? as usize, 0);
        reader.read_exact(&mut bytes)?;
        postcard::from_bytes(&bytes).map(Some).map_err(damaged)
    };
    Ok(std::iter::from_fn(move || next().transpose()))
}

fn read_u32(reader: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}
