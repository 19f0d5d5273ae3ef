//! Saves the tree at each stop that counts, and whenever the files pass between the loop and the
//! user. A save that fails is reported, and never holds up the loop.

use anyhow::Result;
use hook_contract::events::Stop;
use tenter_engine::Signal;
use tenter_text::Redacted;

use super::LoopHistory;
use super::timeline::{Cause, Save, Tests, Timeline};
use crate::loops::StoredLoop;
use crate::verdict::Verifier;
use crate::{OpenSession, SessionState};

const WORDS_BYTES: usize = 600;

/// Opens the timeline of `stored`, whose starting tree has been saved.
pub(crate) fn record_start(session: &OpenSession, stored: &StoredLoop) {
    let state = &session.state;
    let mut timeline = Timeline::default();
    timeline.meter.follow(session.conversation.transcript_path.as_ref(), stored);
    timeline.meter.read(state);
    timeline.saves.push(Save::new(Cause::Start, state, stored));
    session.workspace.store.attempt(state.folder_of(stored).write(&timeline));
}

/// Records a stop that counts, with the files and the new attempts of `verifier`.
pub(crate) fn record_stop(
    session: &OpenSession,
    stored: &StoredLoop,
    event: &Stop,
    verifier: &Verifier,
) {
    let state = &session.state;
    let cause =
        Cause::Stop { words: closing_words(event), tests: Tests::of(verifier.new_attempts()) };
    let recorded = state.folder_of(stored).update(|timeline: &mut Timeline| {
        timeline.meter.follow(session.conversation.transcript_path.as_ref(), stored);
        let save = Save { tokens: timeline.meter.read(state), ..Save::new(cause, state, stored) };
        timeline.add(save, verifier.history(), verifier.tree());
    });
    session.workspace.store.attempt(recorded);
}

/// Records the work before a stop that Claude did for a loop which was not driving: it works on to
/// the end of its reply after a cancel from elsewhere, and may go on unseen after an API error.
pub(crate) fn record_work_outside_loop(session: &OpenSession, event: &Stop) -> Result<()> {
    let state = &session.state;
    let stored = state.latest_loop()?.filter(|it| !it.run.is_driving() && !it.is_end_told);
    let Some(stored) = stored else { return Ok(()) };
    let mut seen = stored.run.clone();
    seen.see_claude_at_work(state.now());
    let cause = if seen.is_driving() {
        Cause::Interruption
    } else if stored.run.was_cancelled() && stored.turn == session.conversation.turn {
        Cause::Stop { words: closing_words(event), tests: None }
    } else {
        return Ok(());
    };
    session.workspace.store.attempt(save(state, &stored, cause));
    Ok(())
}

impl SessionState<'_> {
    /// Saves the tree if `stored` has just begun or ceased to drive the session.
    pub(crate) fn record_handover(&self, was_driving: bool, stored: &StoredLoop) {
        let saved = match (was_driving, stored.run.is_driving()) {
            (false, true) => save(self, stored, Cause::OtherEdits),
            (true, false) if !self.has_just_recorded_a_stop(stored) => {
                save(self, stored, Cause::Interruption)
            }
            _ => Ok(()),
        };
        self.workspace().store.attempt(saved);
    }

    /// A stop that sends Claude back begins a new iteration, so any other is still the last word.
    fn has_just_recorded_a_stop(&self, stored: &StoredLoop) -> bool {
        let timeline: Timeline = self.folder_of(stored).read().unwrap_or_default();
        timeline.saves.last().is_some_and(|last| {
            matches!(last.cause, Cause::Stop { .. }) && last.iteration == stored.run.iteration()
        })
    }
}

fn save(state: &SessionState, stored: &StoredLoop, cause: Cause) -> Result<()> {
    let history = LoopHistory::open(state, stored)?;
    let Some(mut history) = history.filter(|history| history.root.is_dir()) else { return Ok(()) };
    let now = history.save_tree()?;
    history.folder.update(|timeline: &mut Timeline| {
        let save = Save { tokens: timeline.meter.read(state), ..Save::new(cause, state, stored) };
        timeline.add(save, &history.trees, &now);
    })
}

/// Claude's message without a sign-off that has the last line to itself.
fn closing_words(event: &Stop) -> Redacted {
    let message = event.last_assistant_message.as_deref().unwrap_or_default().trim_end();
    let (words, last_line) = message.rsplit_once('\n').unwrap_or(("", message));
    let is_sign_off = last_line.trim_start_matches(['*', '_', '`', ' ']).starts_with("TENTER")
        && matches!(Signal::in_message(last_line), Some(Signal::Done | Signal::Waiting));
    Redacted::new(if is_sign_off { words } else { message }, WORDS_BYTES)
}
