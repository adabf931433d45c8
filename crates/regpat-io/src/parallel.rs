//! Work on one input's blocks, on several threads.

mod in_order;
mod parts;
