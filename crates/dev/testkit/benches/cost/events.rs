//! Each captured event, with no mode running.

use std::path::Path;

use serde_json::json;
use testkit::{Sandbox, captured_events, plugin};

use crate::timing::{Volley, medians};

pub fn run(peer: &Path) {
    let (ours, theirs) =
        (Sandbox::new(&[("app.py", "value = 2\n")]), Sandbox::new(&[("app.py", "value = 2\n")]));
    println!(
        "| Event | Processes | `cat`, ms | Tenter, ms | × `cat` | Peak MB | OMC, ms |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for event in captured_events() {
        let payload = ours.session("s").payload(&event, json!({}));
        let (mut cat, mut tenter) =
            (Volley::cat(&ours, &payload), Volley::of(plugin(), &ours, &payload));
        let mut omc = Volley::of(peer, &theirs, &theirs.session("s").payload(&event, json!({})));
        if tenter.processes() + omc.processes() == 0 {
            continue;
        }
        let [cat, time] = medians(101, |_| [cat.time(), tenter.time()]);
        let [omc] = medians(5, |_| [omc.time()]);
        let (processes, memory) = (tenter.processes(), tenter.peak_memory().unwrap_or_default());
        println!(
            "| {event} | {processes} | {cat:.2} | {time:.2} | {:.1} | {memory:.1} | {omc:.0} |",
            time / cat
        );
    }
}
