use std::io::{self, Read, Write};

/// Passes bytes on, and keeps their CRC-32.
pub struct Summed<W> {
    inner: W,
    hasher: crc32fast::Hasher,
}

impl<W> Summed<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, hasher: crc32fast::Hasher::new() }
    }

    pub fn crc(&self) -> u32 {
        self.hasher.clone().finalize()
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

pub fn crc_of(reader: impl Read) -> io::Result<u32> {
    let mut summed = Summed::new(io::sink());
    io::copy(&mut io::BufReader::with_capacity(64 << 10, reader), &mut summed)?;
    Ok(summed.crc())
}

/// The error for a file that is not as it was written.
pub fn damaged(why: impl ToString) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.to_string())
}
