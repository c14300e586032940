//! The loopback network is guest state, and has nothing to do with the host's.

use std::io::ErrorKind;
use std::net::TcpListener;

use jarlab_jvm::{Allowance, Stop};

use crate::{BUDGET, Prepared, host_call};

fn connected() -> Prepared {
    Prepared::new("machine.Loopback")
}

#[test]
fn a_rollback_restores_connections_and_the_threads_that_wait_for_them() {
    let mut program = connected();
    let first = program.answer(&["talks"], BUDGET);
    assert_eq!(first.output, "early late 32770\n");
    program.answer(&["overfillsTheBacklog"], BUDGET);
    assert_eq!(program.answer(&["talks"], BUDGET), first);

    let mut after_sending = |byte| {
        assert_eq!(
            program.answer(&["sends", byte], BUDGET).stop,
            Stop::Finished
        );
        program.vm.fingerprint()
    };
    assert_eq!(after_sending("1"), after_sending("1"));
    assert_ne!(after_sending("1"), after_sending("2"));
}

#[test]
fn waiting_costs_no_steps_and_is_seen_through() {
    let mut program = connected();
    let run = program.answer(&["waitsForAnHour"], BUDGET);
    assert_eq!(run.output, "60 minutes\n");
    assert!(run.steps < 200_000, "{run:?}");
    assert_eq!(
        program.answer(&["waitsForever"], BUDGET).stop,
        Stop::Deadlock
    );
    assert!(program.vm.stack_trace().contains("SocketDispatcher.read0"));
    let checked = Allowance {
        unchecked_steps: 100_000,
        ..Allowance::of_steps(3_000_000)
    };
    let run = program.answer_within(&["spinsBesideAReader"], checked);
    assert_eq!(run.stop, Stop::Endless);
    let run = program.answer(&["overfillsTheBacklog"], BUDGET);
    assert_eq!(run.output, "connected\nconnected\nConnect timed out\n");
}

#[test]
fn the_machine_has_its_own_addresses_and_no_others() {
    let mut program = connected();
    let expected = "\
        /127.0.0.1 localhost\n\
        /127.0.0.2 localhost\n\
        /0:0:0:0:0:0:0:1 ip6-localhost\n\
        /127.0.0.1 localhost\n";
    let run = program.answer(&["usesEveryOwnAddress"], BUDGET);
    assert_eq!(run.output, expected);
    for (method, facility) in [
        ("bindsToAGroup", "the network (to reach 239.0.0.1:0)"),
        ("opensAUnixDomainSocket", "a Unix domain socket"),
    ] {
        let run = program.answer(&[method], BUDGET);
        let is_named = matches!(&run.stop, Stop::Unsupported(what) if what.contains(facility));
        assert!(is_named, "{method}: {run:?}");
    }
}

#[test]
fn remote_methods_and_beans_work_over_it() {
    let run = connected().answer(&["asksItsBeansRemotely"], BUDGET);
    assert_eq!((run.stop, &*run.output), (Stop::Finished, "own\n"));
}

/// Those that this process has open.
#[cfg(target_os = "linux")]
fn sockets_of_the_host() -> usize {
    let descriptors = std::fs::read_dir("/proc/self/fd").unwrap().flatten();
    let targets = descriptors.filter_map(|it| std::fs::read_link(it.path()).ok());
    // Starting HotSpot for another test can open a pair of Unix domain sockets, and those are in no such table.
    let tables = ["tcp", "tcp6", "udp", "udp6"]
        .map(|name| std::fs::read_to_string(format!("/proc/self/net/{name}")).unwrap_or_default())
        .concat();
    let is_listed = |target: &std::path::PathBuf| {
        let mut inodes = tables.lines().filter_map(|it| it.split_whitespace().nth(9));
        inodes.any(|inode| target.as_os_str() == &*format!("socket:[{inode}]"))
    };
    targets.filter(is_listed).count()
}

#[test]
fn a_guest_that_listens_and_connects_opens_no_socket_of_the_host() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port().to_string();

    // The guest finds the host's port closed, and then takes it for itself.
    let mut program = connected();
    let run = program.answer(&["connectsAndListens", &port], BUDGET);
    assert_eq!(run.output, "Connection refused\n");
    assert_eq!(run.stop, host_call("listening"));

    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    #[cfg(target_os = "linux")]
    assert_eq!(sockets_of_the_host(), 1, "only the test's own listener");
}
