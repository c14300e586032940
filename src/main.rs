//! The page. It only draws: the analyses and the graph's layout run in a worker.

mod shell;
mod state;
mod views;
mod widgets;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(shell::App);
}
