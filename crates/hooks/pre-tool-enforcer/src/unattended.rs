//! While a loop drives the session, a question would wait all night for its answer.

use tenter_runtime::Context;

/// The denial that takes the place of asking about `objection`, if a loop is driving. Where that
/// cannot be found out, the user is asked.
pub fn denial_in_loop(context: &Context, objection: &str) -> Option<String> {
    context.open_session().ok()??.instead_of_asking(objection).ok()?
}
