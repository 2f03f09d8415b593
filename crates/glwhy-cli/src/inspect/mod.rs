//! `--inspect`: the page of a running program, and the frames that are held for it.
//!
//! The [`Inspector`] hears from the page and from the processes, and says what the processes should do. It is the
//! caller that talks to them.

mod audience;
mod guard;
mod hold;
mod server;
mod windows;

use crate::comparison::Comparison;
use crate::rules;
use crate::system::{endings, signals};
use audience::Audience;
use glwhy_collect::{Answered, ProcessKey};
use glwhy_page::{Frames, Live, Phase, Query, Run, State, Subject};
use glwhy_protocol::inspection::{Held, News, Order, Reply, Trigger};
use glwhy_report::{Finding, ImageId, Report};
use hold::Hold;
use server::{Asker, Control, Request, Server, Topic};
use std::io::Write;
use std::time::{Duration, Instant};
use windows::Windows;

const TICK: Duration = Duration::from_millis(50);
/// For the answers about all frames together.
const MOST_BYTES: usize = 512 << 20;

pub struct Inspector {
    server: Server,
    title: String,
    windows: Windows,
    frames: Frames,
    /// When the next frame is to be held.
    wanted: Option<Instant>,
    hold: Option<Hold>,
    /// Whether the held frame is to be let go, as soon as the process listens.
    is_leaving: bool,
    /// The processes that hold a frame which is not wanted.
    surplus: Vec<ProcessKey>,
    work: Option<String>,
    audience: Audience,
    /// The frames of `--hold` that have yet to come.
    unheld: Vec<u64>,
    /// How the program ended, and whether that was a crash.
    end: Option<(String, bool)>,
    /// Whether someone has told glwhy to stop, so that it does not stay for the page.
    pub is_interrupted: bool,
}

fn say(remark: &str) {
    // Nothing more can be done if standard error is closed.
    let _ = writeln!(std::io::stderr(), "glwhy: {remark}");
}

impl Inspector {
    /// Prints the page's address. Call it before the program starts, so that the browser is none of its family.
    pub fn open(title: String, starts_browser: bool, unheld: Vec<u64>) -> anyhow::Result<Self> {
        let server = Server::bind()?;
        say(&format!("the page is at {}", server.address()));
        let has_browser = starts_browser
            && open::that_detached(server.single_use_address())
                .inspect_err(|_| say("no browser could be started; open that address yourself"))
                .is_ok();
        let (windows, frames, wanted, hold, is_leaving, surplus, work, end, is_interrupted) = Default::default();
        let mut audience = Audience::default();
        audience.browser_started = has_browser.then(Instant::now);
        Ok(Self {
            server,
            title,
            windows,
            frames,
            wanted,
            hold,
            is_leaving,
            surplus,
            work,
            audience,
            unheld,
            end,
            is_interrupted,
        })
    }

    /// Starts a thread, so call it with signals blocked and after any fork.
    pub fn start(&mut self) -> std::io::Result<()> {
        self.server.start()
    }

    pub fn has_pages(&self) -> bool {
        self.server.has_pages()
    }

    pub fn is_holding(&self) -> bool {
        self.hold.is_some()
    }

    /// Takes news that has its source lines. `owner` names the process. Gives what the terminal should say.
    pub fn take(&mut self, process: ProcessKey, owner: String, news: News) -> Option<String> {
        let own_hold = self.hold.as_mut().filter(|it| it.window.0 == process);
        match news {
            News::Preview(preview) => {
                self.windows.note(process, owner, preview);
                self.publish_preview();
            }
            News::Closed(number) => self.windows.close(|it| it == (process, number)),
            News::Held(held) => return self.take_held(process, *held),
            News::Reply(reply) => {
                own_hold?.settle(|query| match *reply {
                    Reply::Texels(texels) => Ok(self.frames.add_answer(query, &texels)),
                    Reply::Event(course) => Ok(self.frames.add_answer(query, &course)),
                    Reply::Pixel(pixel, _) => Ok(self.frames.add_pixel(query, &pixel)),
                    Reply::Refusal(reason) => Err(reason),
                });
                self.frames.shrink_to(MOST_BYTES);
            }
            News::Resumed => self.hold = self.hold.take().filter(|it| it.window.0 != process),
        }
        None
    }

    fn take_held(
        &mut self,
        process: ProcessKey,
        Held { window, trigger, capture, textures, .. }: Held,
    ) -> Option<String> {
        let (window, number, shown) = ((process, window), capture.frame, capture.shown);
        self.unheld.retain(|&it| it != number);
        let is_wanted = trigger != Trigger::Page || (self.hold.is_none() && self.is_hold_due());
        let frame = is_wanted.then(|| self.frames.add_held(capture, &textures, self.windows.name_of(window), trigger));
        self.frames.shrink_to(MOST_BYTES);
        let Some(frame) = frame.filter(|_| self.hold.is_none()) else {
            self.surplus.push(process);
            return None;
        };
        self.windows.show(window);
        (self.wanted, self.is_leaving) = (None, false);
        let hold = self.hold.insert(Hold::new(window, frame));
        // The picture stays with the frame, however soon that is let go.
        shown.into_iter().for_each(|it| hold.ask(Order::Texels { image: ImageId::Target(it), before: None }, None));
        let fate = if self.audience.is_gone() { "kept, and not held since no page is open" } else { "held" };
        (trigger != Trigger::Page)
            .then(|| format!("frame {number} is {fate}; the page is at {}", self.server.address()))
    }

    /// Takes an answer to a question of the command line.
    pub fn take_answer(&mut self, answer: &Answered) {
        match answer {
            Answered::Pixel(pixel) => self.frames.add_asked(pixel.clone()),
            Answered::Capture(capture) => self.frames.add_capture(capture.clone()),
            _ => {}
        }
    }

    pub fn show_progress(&mut self, work: Option<String>) {
        self.work = work;
    }

    pub fn show_run(&self, report: &Report, provisional: &[Finding]) {
        self.server.publish(Topic::Run, &Run::of(report, provisional, &rules::all()));
    }

    pub fn forget_processes(&mut self, has_ended: impl Fn(ProcessKey) -> bool) {
        self.windows.close(|it| has_ended(it.0));
        self.hold = self.hold.take().filter(|it| !has_ended(it.window.0));
    }

    /// Lets the program run.
    pub fn resume(&mut self) {
        (self.wanted, self.is_leaving) = (None, true);
        self.windows.is_pinned = false;
    }

    /// Serves the pages, and gives the orders for the processes that hold frames. `None` lets one go on.
    pub fn serve(&mut self) -> Vec<(ProcessKey, Option<Order>)> {
        self.audience.note(self.has_pages(), self.is_holding());
        while let Some(request) = self.server.next_request() {
            match request {
                Request::Control(control) => self.control(control),
                Request::Query(query, asker) => self.answer(query, asker),
            }
        }
        if self.audience.is_gone() {
            self.resume();
        }
        if self.hold.is_some() || !self.has_pages() {
            self.windows.rest();
        }
        let left = self.hold.take_if(|it| self.is_leaving && !it.is_busy()).map(|it| it.window.0);
        let mut orders: Vec<_> = self.surplus.drain(..).chain(left).map(|process| (process, None)).collect();
        orders.extend(self.hold.as_mut().and_then(|it| Some((it.window.0, Some(it.next_order()?)))));
        self.publish_state();
        orders
    }

    /// The windows that a process should send a picture of, and hold the next frame of.
    pub fn requests_for(&self, process: ProcessKey) -> [u32; 2] {
        let wants_picture = self.has_pages() && self.hold.is_none() && self.windows.is_picture_due();
        [wants_picture, self.is_hold_due()]
            .map(|is_wanted| if is_wanted { self.windows.address_in(process) } else { 0 })
    }

    fn is_hold_due(&self) -> bool {
        self.wanted.is_some_and(|it| it <= Instant::now())
    }

    fn control(&mut self, control: Control) {
        match control {
            Control::Hold { seconds } => {
                self.resume();
                self.windows.pin();
                self.wanted = Some(Instant::now() + Duration::from_secs(seconds.into()));
            }
            Control::Resume {} => self.resume(),
            Control::Choose { window: (process, number) } => {
                self.windows.choose((ProcessKey(process), number));
                self.publish_preview();
            }
        }
    }

    /// An asker that is dropped tells its page that the frame is no longer held.
    fn answer(&mut self, query: Query, asker: Asker) {
        let hold = self.hold.as_mut().filter(|it| it.frame == query.frame);
        let answer = match (self.frames.answer(query), query.subject, hold) {
            (Some(known), ..) => Ok(known),
            (None, Subject::Order(order), Some(hold)) => return hold.ask(order, Some(asker)),
            (None, Subject::Order(_), None) => return,
            (None, Subject::Compare(good), _) => {
                let both = self.frames.capture(good).zip(self.frames.capture(query.frame));
                let view = both.map(|both| Comparison::of(both.into()).view());
                view.map(|it| self.frames.add_answer(query, &it)).ok_or("one of the frames was not captured")
            }
            (None, Subject::Overview | Subject::Asked(_), _) => Err("glwhy does not have that"),
        };
        // The page may have stopped waiting.
        let _ = asker.send(answer.map_err(str::to_owned));
    }

    /// The last picture stays when its window closes.
    fn publish_preview(&self) {
        self.windows.preview().inspect(|it| self.server.publish(Topic::Preview, it));
    }

    fn publish_state(&self) {
        let left = self.wanted.map(|it| it.saturating_duration_since(Instant::now()));
        let phase = match (&self.end, left, &self.hold) {
            (Some((how, is_crash)), ..) => Phase::Ended { how: how.clone(), is_crash: *is_crash },
            (_, Some(Duration::ZERO), _) => Phase::Holding,
            (_, Some(left), _) => Phase::Counting { seconds: left.as_secs() + 1 },
            (_, _, Some(hold)) => Phase::Held { frame: hold.frame },
            _ => Phase::Running,
        };
        let live =
            Live { phase, windows: self.windows.entries(), work: self.work.clone(), dropped: self.frames.dropped };
        let state = State::new(self.title.clone(), env!("CARGO_PKG_VERSION"), self.frames.entries(), Some(live));
        self.server.publish(Topic::State, &state);
    }

    /// Tells the page how the run has ended, and the report which frames were not held.
    pub fn end(&mut self, report: &mut Report) {
        let unheld = self.unheld.iter().map(|it| format!("--hold {it}: no window has shown that many frames"));
        report.remarks.extend(unheld);
        self.end = Some(match report.exit.as_ref().map(|it| (it.status, &it.signal)) {
            Some((_, Some(signal))) => {
                (format!("died of {signal}"), report.exit.as_ref().is_some_and(endings::is_crash))
            }
            Some((status @ 1.., None)) => (format!("ended with status {status}"), false),
            _ => ("has ended".to_owned(), false),
        });
        self.work = None;
        self.forget_processes(|_| true);
        self.show_run(report, &[]);
        self.serve();
    }

    /// Goes on serving the page until it closes, or a signal comes.
    pub fn linger(mut self) {
        self.serve();
        if self.is_awaited() {
            say("the page keeps what it has; close it, or press Ctrl-C, to end");
        }
        signals::block();
        while self.is_awaited() {
            self.is_interrupted = signals::wait(TICK).is_some();
            self.serve();
        }
        if self.has_pages() {
            // The server's thread has yet to send the last news.
            std::thread::sleep(4 * TICK);
        }
    }

    fn is_awaited(&self) -> bool {
        !self.is_interrupted && self.audience.is_awaited()
    }
}
