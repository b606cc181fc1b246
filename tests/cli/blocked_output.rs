//! Runs on a terminal, and runs whose output nobody takes. A fault here shows as a test that hangs.

use crate::signals::{saved_nodes, send, signallable, wait_for_save};
use crate::support::TestDir;
use nix::fcntl::{FcntlArg, fcntl};
use nix::pty::openpty;
use nix::sys::termios::{FlowArg, tcflow};
use std::fs::File;
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

const ENDLESS: &str = "darts -n 1e15 --save run.json --save-every 20ms";

fn full_pipe() -> (PipeReader, PipeWriter) {
    let (reader, mut writer) = std::io::pipe().unwrap();
    let capacity = fcntl(&writer, FcntlArg::F_GETPIPE_SZ).unwrap();
    writer.write_all(&vec![0; capacity as usize]).unwrap();
    (reader, writer)
}

#[test]
fn a_paused_terminal_stops_neither_the_saves_nor_sigterm() {
    let (dir, terminal) = (TestDir::new(), openpty(None, None).unwrap());
    let mut command = signallable(&dir, ENDLESS);
    let mut child = command.env("TERM", "xterm").stderr(terminal.slave.try_clone().unwrap()).spawn().unwrap();
    let mut screen = File::from(terminal.master);
    let mut byte = [0];
    while byte != *b"%" {
        screen.read_exact(&mut byte).unwrap();
    }
    tcflow(&terminal.slave, FlowArg::TCOOFF).unwrap();
    // The bar is due again after three saves at most.
    for _ in 0..20 {
        wait_for_save(&dir, &mut child, saved_nodes(&dir));
    }
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_eq!(dir.json("report run.json")["status"], "interrupted");
}

#[test]
fn sigterm_saves_and_ends_a_run_whose_pipe_is_full() {
    let (dir, (_reader, writer)) = (TestDir::new(), full_pipe());
    let mut child = signallable(&dir, ENDLESS).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    wait_for_save(&dir, &mut child, None);
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
    assert_eq!(dir.json("report run.json")["status"], "interrupted");
}

#[test]
fn sigterm_ends_a_finished_run_whose_pipe_is_full() {
    let (dir, (_reader, writer)) = (TestDir::new(), full_pipe());
    let mut child = signallable(&dir, "darts -n 9 --plot run.svg").stdout(writer).spawn().unwrap();
    while !dir.path("run.svg").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(1));
    }
    send("TERM", &child);
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn at_a_terminal_ctrl_c_reports_and_saves_and_then_kills() {
    let (dir, terminal) = (TestDir::new(), openpty(None, None).unwrap());
    let mut child = signallable(&dir, ENDLESS).stdin(terminal.slave).spawn().unwrap();
    wait_for_save(&dir, &mut child, None);
    send("INT", &child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(2));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), dir.text("report run.json"));
}
