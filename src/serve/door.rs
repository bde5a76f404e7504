//! HTTP: who may ask, and how much.

use std::{
    io::{self, Read},
    net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener},
    panic::{AssertUnwindSafe, catch_unwind},
    thread,
    time::Duration,
};

use serde_json::json;
use sha2::{Digest, Sha256};
use tiny_http::{Header, Method, Request, Response, Server};

use super::{
    club::{Club, secret},
    routes,
};
use crate::{
    error::{Error, ErrorKind, Result},
    halt::Halt,
    text::parse_json,
};

/// The most bytes in the body of a request.
const BODY_LIMIT: usize = 1 << 17;
const WORKERS: usize = 4;
const HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("X-Frame-Options", "DENY"),
];
const NO_TOKEN: &str = "Open the address that `cardlab serve` printed, with its token.";

pub(crate) struct Door {
    server: Server,
    socket: SocketAddr,
    token: String,
}

struct Reply {
    status: u16,
    kind: &'static str,
    body: String,
}

impl Reply {
    fn refusal(status: u16, why: &str) -> Self {
        Self { status, kind: "text/plain", body: why.to_owned() }
    }
}

impl Door {
    pub(crate) fn open(socket: SocketAddr) -> Result<Self> {
        let refused = |cause: io::Error| {
            let error = Error::bad_input(format!("cannot listen on {socket}: {cause}"));
            error.hint(match cause.kind() {
                io::ErrorKind::AddrInUse => {
                    "The port is in use. If that is `cardlab serve`, open the address that it \
                     printed. Otherwise name another with --port, or a free one with --port 0."
                }
                _ => "Name another --host or --port.",
            })
        };
        let listener = TcpListener::bind(socket).map(without_delay).map_err(refused)?;
        let socket = listener.local_addr().map_err(refused)?;
        let server = Server::from_listener(listener, None);
        let server = server.map_err(|cause| Error::failed(format!("cannot serve: {cause}")))?;
        Ok(Self { server, socket, token: format!("{:016x}{:016x}", secret()?, secret()?) })
    }

    /// What to open in a browser.
    pub(crate) fn address(&self) -> String {
        let mut socket = self.socket;
        if socket.ip().is_unspecified() {
            socket.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{socket}/?token={}", self.token)
    }

    /// Answers requests until `halt` is raised.
    pub(crate) fn serve(&self, club: &Club, halt: &Halt) -> Result<()> {
        let page = routes::page(club);
        let work = || {
            while !halt.is_raised() {
                let received = self.server.recv_timeout(Duration::from_millis(100));
                let Some(mut request) = received.inspect_err(|_| halt.raise())? else { continue };
                let reply = self.reply(&mut request, club, &page);
                send(request, reply);
            }
            io::Result::Ok(())
        };
        let ended = thread::scope(|scope| {
            let workers: Vec<_> = (0..WORKERS).map(|_| scope.spawn(work)).collect();
            workers.into_iter().flat_map(|worker| worker.join()).collect::<io::Result<()>>()
        });
        ended.map_err(|cause| Error::failed(format!("the server has stopped: {cause}")))
    }

    fn reply(&self, request: &mut Request, club: &Club, page: &str) -> Reply {
        let url = request.url().to_owned();
        let (path, query) = url.split_once('?').unwrap_or((&url, ""));
        let token = query.split('&').find_map(|pair| pair.strip_prefix("token="));
        // The time that it takes to compare two hashes says nothing of the token.
        if token.map(Sha256::digest) != Some(Sha256::digest(&self.token)) {
            return Reply::refusal(403, NO_TOKEN);
        }
        if !self.is_own_origin(request) {
            return Reply::refusal(403, "This server answers only its own page.");
        }
        match (request.method(), path) {
            (Method::Get, "/") => Reply { status: 200, kind: "text/html", body: page.to_owned() },
            (Method::Post, "/api") => answer(request, club),
            _ => Reply::refusal(404, "There is no such page."),
        }
    }

    /// Another site may also point a name of its own at the loopback address.
    fn is_own_origin(&self, request: &Request) -> bool {
        let header = |name| {
            let found = request.headers().iter().find(|header| header.field.equiv(name));
            found.map(|header| header.value.as_str())
        };
        let Some(host) = header("Host") else { return false };
        let name = host.rsplit_once(':').map_or(host, |(name, _)| name).trim_matches(['[', ']']);
        let is_local = name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
        (is_local || !self.socket.ip().is_loopback())
            && header("Origin").is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
    }
}

fn answer(request: &mut Request, club: &Club) -> Reply {
    if request.body_length().is_none_or(|length| length > BODY_LIMIT) {
        let limit = format!("A request must state its length, of at most {BODY_LIMIT} bytes.");
        return Reply::refusal(413, &limit);
    }
    let mut body = String::new();
    if request.as_reader().take(BODY_LIMIT as u64).read_to_string(&mut body).is_err() {
        return Reply::refusal(400, "The request is not whole, or not UTF-8.");
    }
    let answered = catch_unwind(AssertUnwindSafe(|| routes::answer(club, &parse_json(&body)?)));
    match answered.unwrap_or_else(|_| Err(Error::failed("the server failed; see its terminal"))) {
        Ok(answer) => Reply { status: 200, kind: "application/json", body: answer.to_string() },
        Err(why) => Reply {
            status: if why.kind() == ErrorKind::BadInput { 400 } else { 500 },
            kind: "application/json",
            body: json!({ "error": why.to_string() }).to_string(),
        },
    }
}

fn send(request: Request, Reply { status, kind, body }: Reply) {
    let mut response = Response::from_data(body).with_chunked_threshold(usize::MAX);
    let kind = format!("{kind}; charset=utf-8");
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind.as_str())]) {
        response.add_header(Header::from_bytes(name, value).expect("the header is plain text"));
    }
    // A tab that has closed needs no answer.
    let _ = request.respond(response.with_status_code(status));
}

/// A reply is written in two parts, and TCP would hold the second back for 40 ms. Connections take
/// the option from their listener, on which the standard library cannot set it.
#[cfg(unix)]
fn without_delay(listener: TcpListener) -> TcpListener {
    use std::{net::TcpStream, os::fd::OwnedFd};
    let socket = TcpStream::from(OwnedFd::from(listener));
    let _ = socket.set_nodelay(true);
    OwnedFd::from(socket).into()
}

#[cfg(not(unix))]
fn without_delay(listener: TcpListener) -> TcpListener {
    listener
}
