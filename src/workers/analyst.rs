//! The Web Worker around an [`Analyst`].

use jarlab_web::serving::{seconds, serve};
use jarlab_worker::Analyst;

fn main() {
    serve(Analyst::new(seconds));
}
