//! The page. It draws the workflow's state and carries out its effects. The analyses run in workers.

mod driver;
mod shell;
mod state;
mod views;
mod widgets;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::App);
}
