//! Gives each of Tenter's hooks its configuration, state and log.
//!
//! On top of [`hook_contract::Hook`], a hook made with [`hook!`] obeys `TENTER_DISABLE` and its
//! switch under `[hooks]`, logs its failures for `tenter doctor`, and passes on the store's
//! notices. None of its messages holds a character that a terminal would act on.

mod context;

use std::cell::RefCell;
use std::env;
use std::process::ExitCode;
use std::rc::Rc;

use hook_contract::events::Event;
use hook_contract::{Input, Session};
use tenter_store::{LogEntry, Store};
use tenter_text::{clip, printable, redact};

pub use anyhow::Result;
pub use context::{Context, user_folders};
pub use hook_contract::{FinalReply, Json, Reply, can, events, tools};

/// The hook that is named after the calling crate.
#[macro_export]
macro_rules! hook {
    () => {
        $crate::Hook::new(env!("CARGO_PKG_NAME"))
    };
}

/// One of Tenter's hooks.
#[must_use]
pub struct Hook {
    name: &'static str,
    contract: hook_contract::Hook<'static>,
    /// The session of the event, once it is known.
    session: Rc<RefCell<Option<Session>>>,
}

impl Hook {
    #[doc(hidden)]
    pub fn new(name: &'static str) -> Self {
        Self { name, contract: hook_contract::Hook::new(name), session: Rc::default() }
    }

    /// Answers the event `E` with `handler`. The first handler also gets payloads that name no
    /// event.
    pub fn on<E: Event + 'static, R: Into<FinalReply<E>>>(
        self,
        handler: impl Fn(&Context, &E) -> Result<R> + 'static,
    ) -> Self {
        let (name, seen) = (self.name, self.session.clone());
        let contract = self.contract.on(move |input: &Input<E>| {
            let mut session = input.session.clone();
            session.hook_event_name = Some(E::NAME.into());
            seen.replace(Some(session.clone()));
            let context = Context::new(name, session);
            let reply = if context.config.settings.hooks.is_on(name) {
                handler(&context, &input.event).map(Into::into)
            } else {
                Ok(FinalReply::silent())
            };
            let warnings = context.take_warnings();
            Ok(warnings.into_iter().fold(reply?, FinalReply::warn).map_messages(printable))
        });
        Self { contract, ..self }
    }

    /// Reads the event from stdin and writes the reply.
    pub fn run(self) -> ExitCode {
        if is_silenced(self.name) {
            // The client reports a hook that leaves its input unread.
            let _ = hook_contract::read_stdin();
            return ExitCode::SUCCESS;
        }
        let report = move |cause: &str| {
            let store = Store::new(user_folders().state);
            log(&store, self.name, self.session.borrow().as_ref(), true, cause);
            redact(&printable(&clip(cause, 4096))).into_owned()
        };
        self.contract.on_failure(report).run()
    }
}

/// Whether `TENTER_DISABLE` silences the hook called `name`. One that a policy keeps on runs anyway.
pub fn is_silenced(name: &str) -> bool {
    is_disabled() && !tenter_config::Policy::load(&user_folders()).keeps_on(name)
}

/// Whether `TENTER_DISABLE` is set.
pub fn is_disabled() -> bool {
    env::var_os("TENTER_DISABLE")
        .is_some_and(|value| !["", "0", "false"].iter().any(|off| value == *off))
}

/// A payload without a session id is an experiment, and leaves no trace. A log that cannot be
/// written is no reason to withhold a reply.
fn log(store: &Store, hook: &str, session: Option<&Session>, error: bool, message: &str) {
    if session.is_none_or(|session| session.id.is_some()) {
        let event = session.and_then(|session| session.hook_event_name.clone());
        let session = session
            .and_then(|session| session.id.clone())
            .filter(|id| tenter_store::is_plain_name(id));
        let _ = store.append(&LogEntry { event, session, error, ..LogEntry::new(hook, message) });
    }
}
