//! Messages between this binary's processes: a length, then that many bytes.

use std::io::{self, Read, Write};

const MAX_BYTES: usize = 512 << 20;

pub fn write(to: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    if bytes.len() > MAX_BYTES {
        return Err(io::Error::other("the message is over 512 MiB"));
    }
    // One write, so that the reader wakes once.
    to.write_all(&[&(bytes.len() as u32).to_le_bytes(), bytes].concat())?;
    to.flush()
}

pub fn read(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_BYTES {
        return Err(io::Error::other("the message is over 512 MiB"));
    }
    let mut bytes = vec![0; length];
    from.read_exact(&mut bytes)?;
    Ok(bytes)
}
