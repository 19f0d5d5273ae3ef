mod commands;

pub(crate) use commands::COMMANDS;
