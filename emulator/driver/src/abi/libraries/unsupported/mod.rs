//! Every other function that cudarc knows of. It panics on a missing symbol, so these exist to say
//! their names and return an error.

mod cublas;
mod curand;
mod cusolver;
mod cusparse;
mod cutensor;
