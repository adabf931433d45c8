//! The learners, through their public interface.
//!
//! They are one program, since linking each file apart takes longer than running it.

mod certificate;
mod every_learner;
mod hlrp;
mod likelihood;
mod likelihood_fit;
mod likelihood_sources;
mod lrp;
mod sequential;
mod theory;
