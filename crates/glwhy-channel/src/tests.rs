use crate::layout::RING_BYTES;
use crate::{Address, Reader, SLOTS, Writer};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

#[test]
fn messages_of_any_length_arrive_whole_and_in_order() {
    let (reader, address) = Reader::of_segment(b"settings").unwrap();
    let region = Address::parse(&address.to_string()).unwrap().attach().unwrap();
    assert_eq!(region.settings(), b"settings");
    let mut writer = Writer::join(region).unwrap();
    let member = reader.newcomers().remove(0);
    let messages = [1, RING_BYTES - 1, RING_BYTES, 7, 5 * RING_BYTES + 3]
        .map(|length| (0..length).map(|at| (at % 251) as u8).collect::<Vec<_>>());
    let (expected, mut received) = (messages.concat(), Vec::new());
    std::thread::spawn(move || messages.iter().for_each(|message| writer.write(message, false)));
    while received.len() < expected.len() && member.unsent() == 0 {
        let bell = reader.bell();
        member.read(&mut received);
        reader.end_round();
        reader.wait(bell, Duration::from_millis(10));
    }
    assert!(received == expected);
}

#[test]
fn another_runs_segment_is_not_attached() {
    let (_, address) = Reader::of_segment(b"").unwrap();
    assert!(Address { token: address.token ^ 1, ..address }.attach().is_none());
}

#[test]
fn what_finds_no_room_is_counted_and_a_released_slot_is_as_new() {
    let (reader, address) = Reader::of_segment(b"").unwrap();
    let region = address.attach().unwrap();
    let mut writers: Vec<_> = (0..SLOTS).map(|_| Writer::join(region).unwrap()).collect();
    reader.close();
    assert!(Writer::join(region).is_none());
    writers[0].write(&[1; RING_BYTES], false);
    writers[0].write(b"more", false);
    writers[0].counters().frames.store(5, Relaxed);
    let first = reader.newcomers().remove(0);
    assert_eq!((reader.turned_away(), first.unsent()), (1, 1));

    first.release();
    Writer::join(region).unwrap().write(b"new", false);
    let (next, mut received) = (reader.newcomers().remove(0), Vec::new());
    next.read(&mut received);
    assert_eq!((&received[..], next.unsent(), next.counters().frames.load(Relaxed)), (&b"new"[..], 0, 0));
}
