//! `serve`, without a browser. `.ci/serve.cjs` plays on its page.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::Child,
};

use serde_json::{Value, json};

use crate::{
    harness::{CARDLAB, Lab},
    own_games::program,
};

struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    fn start(lab: &Lab, flags: &str) -> Self {
        Self::of(lab, CARDLAB, &format!("--adviser mc:rollouts=8 {flags}"))
    }

    fn of(lab: &Lab, program: &str, flags: &str) -> Self {
        let usual = "serve --port 0 --games games --seed 1";
        let mut child = lab.start(program, &format!("{usual} {flags}"));
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let (host, token) = line.trim()["http://".len()..].split_once("/?token=").unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    /// The status and the body of the answer. `head` is the request up to its last header.
    fn send(&self, head: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let length = body.len();
        write!(stream, "{head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn head(&self) -> String {
        format!("POST /api?token={} HTTP/1.1\r\nHost: {}", self.token, self.host)
    }

    /// Asks until the thinking is done.
    fn ask(&self, question: &Value) -> Value {
        loop {
            let answer: Value = self.send(&self.head(), &question.to_string()).1.parse().unwrap();
            if answer["thinking"] != true {
                return answer;
            }
        }
    }

    fn deal(&self, agent: &str, rules: &Value) -> Value {
        self.ask(&json!({ "start": { "game": "pishti", "agents": [agent], "rules": rules } }))
    }

    fn table(&self, id: &Value) -> Value {
        self.ask(&json!({ "table": { "id": id } }))
    }

    /// Makes the next move, whoever's it is.
    fn advance(&self, id: &Value, table: &Value) -> Value {
        let action = table["legal"].get(0).map_or(json!("step"), |mv| json!({ "play": mv }));
        self.ask(&json!({ "act": { "id": id, "at": table["at"], "action": action } }))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
fn assert_refused(answer: &Value, why: &str) {
    assert!(answer["error"].as_str().is_some_and(|error| error.contains(why)), "{answer}");
}

#[test]
fn only_the_servers_own_page_with_its_token_is_answered() {
    let lab = Lab::new();
    let server = Server::start(&lab, "");
    let head = server.head();
    let games = r#"{"games":{}}"#;
    assert!(server.host.starts_with("127.0.0.1:") && server.token.len() == 32);
    for (head, body, status) in [
        (head.clone(), games, 200),
        (format!("{head}\r\nOrigin: http://{}", server.host), games, 200),
        (head.replace("POST /api", "GET /"), "", 200),
        (format!("GET / HTTP/1.1\r\nHost: {}", server.host), "", 403),
        (head.replace(&server.token, &server.token[1..]), games, 403),
        (format!("{head}\r\nOrigin: http://other.example"), games, 403),
        (head.replace(&server.host, "other.example"), games, 403),
        (head.replace("/api", "/games"), games, 404),
        (head.clone(), "{\"games\"", 400),
        (head.clone(), &" ".repeat(200_000), 413),
    ] {
        assert_eq!(server.send(&head, body).0, status, "{head}");
    }
    let port = server.host.rsplit_once(':').unwrap().1;
    lab.run(&format!("serve --port {port}")).fails(2, &["in use", "--port 0"]);
}

#[cfg(unix)]
#[test]
fn neither_a_request_nor_a_saved_game_starts_a_program_or_names_a_file() {
    let lab = Lab::new();
    lab.write("bot.sh", format!("exec '{CARDLAB}' bot greedy"));
    let server = Server::start(&lab, "--agent 'mine=exec:sh bot.sh'");
    for agent in ["exec:touch ran", "learned:weights=secret", "nobody"] {
        assert_refused(&server.deal(agent, &json!({})), "not on offer");
    }
    assert_refused(&server.deal("greedy", &json!({ "target": "5000" })), "at most 1010");
    assert_refused(&server.deal("solver", &json!({ "face_down": "taker" })), "face_down");
    let id = &server.deal("mine", &json!({}))["id"];
    let table = server.advance(id, &server.advance(id, &server.table(id)));
    assert_eq!(table["at"], "0.2.0");

    lab.write("outside.jsonl", lab.read("games/game-0001.jsonl"));
    assert_refused(&server.table(&json!("../outside.jsonl:1")), "no saved game");
    lab.edit("games/game-0001.jsonl", "mine=exec:sh bot.sh", "mine=exec:touch ran");
    assert_refused(&server.advance(id, &table), "a log may not start");
    assert!(!lab.path("ran").exists());
}

#[test]
fn a_game_is_its_log_whoever_went_on_with_it() {
    let lab = Lab::new();
    let server = Server::start(&lab, "");
    let id = &server.deal("random", &json!({ "target": "1" }))["id"];
    let first = server.table(id);
    let second = server.advance(id, &first);
    assert_eq!(server.advance(id, &first), second, "a tab that is behind changes nothing");
    let third = server.advance(id, &second);
    let review = server.ask(&json!({ "review": { "id": id, "reveal": true } }));
    assert_eq!(review["games"][0]["hands"][0]["frames"][0]["hands"][1], "");
    let trial = json!({ "try": { "id": id, "hand": 0, "turn": 1, "text": "2c" } });
    assert_refused(&server.ask(&trial), "only a move of yours");
    let other = &first["legal"][3];
    let trial = json!({ "try": { "id": id, "hand": 0, "turn": 0, "text": other } });
    assert_eq!(&server.ask(&trial)["verdict"]["played"], other);
    drop(server);

    let server = Server::start(&lab, "");
    assert_eq!(server.table(id), third);
    lab.feed("play --resume games/game-0001.jsonl", &"#1\n".repeat(18)).ok();
    lab.write("games/torn.jsonl", "{\"game\"");
    let listed = server.ask(&json!({ "games": {} }));
    assert!(listed["games"][0]["is_over"] == true, "{listed}");
    assert!(listed["problems"][0].as_str().unwrap().contains("torn.jsonl"));
    let others = [false, true].map(|reveal| {
        let review = server.ask(&json!({ "review": { "id": id, "reveal": reveal } }));
        review["games"][0]["hands"][0]["frames"][0]["hands"][1].as_str().unwrap().len()
    });
    assert_eq!(others, [0, "2c 3c 4c 5c".len()]);
}

#[test]
fn the_solver_advises_wherever_it_can_play() {
    let lab = Lab::new();
    let server = Server::of(&lab, CARDLAB, "");
    for (rules, adviser) in [(json!({}), "`solver`"), (json!({ "face_down": "taker" }), "`expert`")]
    {
        let id = &server.deal("greedy", &rules)["id"];
        let review = server.ask(&json!({ "review": { "id": id, "reveal": false } }));
        assert!(review["summary"]["heading"].as_str().unwrap().ends_with(adviser), "{review}");
    }
}

#[test]
fn a_game_from_another_crate_is_played_and_reviewed() {
    let lab = Lab::new();
    let server = Server::of(&lab, &program("kuhn"), "--adviser mc:rollouts=8");
    let start = json!({ "game": "kuhn", "agents": ["random"], "rules": { "target": "2" } });
    let id = &server.ask(&json!({ "start": start }))["id"];
    let mut table = server.table(id);
    while server.ask(&json!({ "games": {} }))["games"][0]["is_over"] == false {
        table = server.advance(id, &table);
        assert!(table["error"].is_null(), "{table}");
    }
    let review = server.ask(&json!({ "review": { "id": id, "reveal": false } }));
    let first = &review["games"][0]["hands"][0]["frames"][0];
    assert!(first["verdict"]["best"].is_string() && first["hands"][1] == "", "{first}");
}
