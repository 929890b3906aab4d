//! A progress bar on standard error, drawn only on a terminal and only once there is progress to show.

use std::sync::{Arc, OnceLock};

use indicatif::{ProgressBar, ProgressStyle};

use crate::tools::Control;

#[derive(Default)]
pub struct Bar(Arc<OnceLock<ProgressBar>>);

impl Bar {
    pub fn control(&self) -> Control {
        let bar = self.0.clone();
        Control::reporting_to(move |progress| {
            let bar = bar.get_or_init(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
                ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            });
            progress.total.inspect(|&total| bar.set_length(total));
            bar.set_position(progress.done);
            bar.set_message(progress.message);
        })
    }

    pub fn clear(&self) {
        self.0.get().inspect(|bar| bar.finish_and_clear());
    }
}
