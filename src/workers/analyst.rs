//! The worker that holds one project, and finds its graph, its orders and its selections of tests.

use jarlab_engine::protocol::Reply;
use jarlab_engine::{Session, Settings};
use jarlab_web::serving::{Service, read_all, seconds, serve};
use jarlab_web::{Dropped, Message, decode_reply};
use wasm_bindgen::UnwrapThrowExt;

struct Analyst(Option<Session>);

fn main() {
    serve(Analyst(None));
}

impl Analyst {
    fn open(&mut self, files: Vec<Dropped>, settings: Settings) -> Result<Reply, String> {
        let (session, reply) = Session::open(&read_all(files)?, settings, seconds)
            .map_err(|refusal| refusal.to_string())?;
        self.0 = Some(session);
        Ok(reply)
    }
}

impl Service for Analyst {
    type Message = Message;
    type Reply = Reply;

    fn receive(&mut self, message: Message) -> Option<Reply> {
        match message {
            Message::Open(files, settings) => {
                Some(self.open(files, settings).unwrap_or_else(Reply::Refused))
            }
            Message::Request(request) => self.0.as_mut()?.handle(request),
            Message::Select(request) => self
                .0
                .as_mut()?
                .select(decode_reply(&request).unwrap_throw()),
        }
    }

    fn has_work(&self) -> bool {
        self.0.as_ref().is_some_and(Session::has_work)
    }

    fn take_turn(&mut self) -> Option<Reply> {
        self.0.as_mut()?.work()
    }
}
