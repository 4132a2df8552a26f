//! The progress bar.

use std::io::IsTerminal;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shorter work shows no bar.
const DELAY: Duration = Duration::from_secs(1);
const FRAME: Duration = Duration::from_millis(100);

enum Bar {
    Waiting,
    Shown(ProgressBar),
    Ended,
}

static BAR: Mutex<Bar> = Mutex::new(Bar::Waiting);

pub fn start() {
    if std::io::stderr().is_terminal() {
        // With no thread to spare, there is simply no bar.
        _ = std::thread::Builder::new().spawn(|| {
            std::thread::sleep(DELAY);
            while draw() {
                std::thread::sleep(FRAME);
            }
        });
    }
}

/// Clears the bar for good, so that other text can take its place.
pub fn end() {
    if let Ok(mut bar) = BAR.lock() {
        *bar = Bar::Ended;
    }
}

/// False once it has ended.
fn draw() -> bool {
    let Ok(mut bar) = BAR.lock() else {
        return false;
    };
    if let Bar::Waiting = *bar {
        let style =
            ProgressStyle::with_template("git symdiff: {bar:30} {pos}/{len} steps, {elapsed}");
        let shown = ProgressBar::no_length().with_style(style.expect("a valid template"));
        *bar = Bar::Shown(shown.with_finish(ProgressFinish::AndClear));
    }
    let Bar::Shown(shown) = &*bar else {
        return false;
    };
    let (done, planned) = crate::progress::counts();
    shown.update(|state| {
        state.set_len(planned);
        state.set_pos(done);
    });
    true
}
