//! What the words of a sketch mean, in English, Korean, Japanese and Chinese.
//!
//! It rests on where a word stands, on closed classes of words and on endings. It knows some common
//! verbs of work, and nothing of any topic.

mod address;
mod clause;
mod east_asian;
mod english;
mod flag_context;
mod lexicon;
mod phrases;
mod shape;
mod standing;
mod start;
mod steer;
mod task;
mod voice;

pub use clause::{line_after, line_before};
pub use flag_context::{
    FlagContext, continues_sentence, flag_context, is_program, takes_arguments,
};
pub use shape::Certainty;
pub use standing::Standing;
pub use start::{OptionPlace, Site, Summons, summons};
pub use steer::{Steering, begins_with_stop, steering};
pub use task::gives_task;
