//! Ends a TCP connection with a reset, which stable std has no call for.

use std::ffi::{c_int, c_void};
use std::io;
use std::net::TcpStream;
use std::os::fd::AsRawFd;

const SOL_SOCKET: c_int = if cfg!(target_os = "linux") { 1 } else { 0xffff };
const SO_LINGER: c_int = if cfg!(target_os = "linux") { 13 } else { 0x80 };

#[repr(C)]
struct Linger {
    is_on: c_int,
    seconds: c_int,
}

unsafe extern "C" {
    fn setsockopt(fd: c_int, level: c_int, name: c_int, value: *const c_void, size: u32) -> c_int;
}

pub fn reset_on_close(socket: &TcpStream) -> io::Result<()> {
    let linger = Linger { is_on: 1, seconds: 0 };
    let (value, size) = ((&raw const linger).cast(), size_of::<Linger>() as u32);
    // SAFETY: the socket is open, and `value` points to a live `struct linger` of `size` bytes.
    let status = unsafe { setsockopt(socket.as_raw_fd(), SOL_SOCKET, SO_LINGER, value, size) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
