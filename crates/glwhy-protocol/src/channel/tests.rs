use super::layout::RING_BYTES;
use super::{Member, Reader, SLOTS, Writer};
use crate::events::Event;
use crate::settings::Settings;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

fn open(settings: &Settings) -> Reader {
    Reader::open(settings, None).unwrap().0[0]
}

fn cuts_from(member: &mut Member) -> Vec<String> {
    let text = |event| if let Some(Event::Cut(text)) = event { text } else { panic!("{event:?}") };
    member.read().map_or_else(Vec::new, |batch| batch.events().map(text).collect())
}

#[test]
fn events_of_any_length_arrive_whole_and_in_order() {
    let reader = open(&Settings { frames: Some(7), ..Settings::default() });
    assert_eq!(reader.0.settings().unwrap().frames, Some(7));
    let mut writer = Writer::join(reader.0).unwrap();
    let mut member = reader.newcomers().remove(0);
    let texts = [1, RING_BYTES - 12, RING_BYTES - 11, RING_BYTES, 7, 5 * RING_BYTES + 3]
        .map(|length| (0..length).map(|at| char::from(b'a' + (at % 23) as u8)).collect::<String>());
    let (expected, mut received) = (texts.clone(), Vec::new());
    let sender = std::thread::spawn(move || texts.into_iter().for_each(|text| writer.send(&Event::Cut(text))));
    while !sender.is_finished() {
        let bell = reader.bell();
        received.extend(cuts_from(&mut member));
        reader.end_round();
        reader.wait(bell, Duration::from_millis(10));
    }
    received.extend(cuts_from(&mut member));
    assert!(received == expected && member.unsent() == 0);
}

#[test]
fn what_finds_no_room_is_counted_and_a_released_slot_is_as_new() {
    let reader = open(&Settings::default());
    let mut writers: Vec<_> = (0..SLOTS).map(|_| Writer::join(reader.0).unwrap()).collect();
    reader.close();
    assert!(Writer::join(reader.0).is_none());
    writers[0].send(&Event::Cut("a".repeat(RING_BYTES)));
    writers[0].counters().frames.store(5, Relaxed);
    let first = reader.newcomers().remove(0);
    assert_eq!((reader.turned_away(), first.unsent()), (1, 1));

    first.release();
    Writer::join(reader.0).unwrap().send(&Event::Cut("new".into()));
    let mut next = reader.newcomers().remove(0);
    assert_eq!((cuts_from(&mut next), next.unsent(), next.counters().frames.load(Relaxed)), (vec!["new".into()], 0, 0));
}
