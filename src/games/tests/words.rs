use crate::{
    game::Game,
    games::{pishti::rules::Pishti, pits::rules::Pits},
    protocol::PositionBuf,
    text::spaced,
    words::*,
};

fn meant<G: Game>(position: &PositionBuf<G>, text: &str) -> String {
    match meanings(position.position().view, text) {
        Ok(moves) => moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" | "),
        Err(why) => why.to_string(),
    }
}

fn pishti(hand: &str, table: &str, moves: &str) -> PositionBuf<Pishti> {
    let cards = format!(r#""hand":"{hand}","table":"{table}","moves":[{moves}]"#);
    format!(r#"{{"game":"pishti","seat":0,"dealer":1,{cards}}}"#).parse().unwrap()
}

fn pits_lead(hand: &str) -> PositionBuf<Pits> {
    format!(r#"{{"game":"pits","seat":0,"dealer":0,"hand":"{hand}"}}"#).parse().unwrap()
}

#[test]
fn cards_are_read_however_a_player_types_them() {
    for text in [
        "Td Qh",
        "♦10 ♥Q",
        "10♦ q♥\u{fe0f}",
        "♦ 10, ♥ Q",
        "10 ♦ Q ♥",
        "ten of diamonds Queen of Hearts",
        "tdqh",
        "karo 10 kupa kızı",
        "KARO ONLUSU, Kupa KIZ",
        "onlu karo kiz kupa",
    ] {
        assert_eq!(spaced(typed_cards(text).unwrap()), "Td Qh", "{text}");
    }
    assert_eq!(spaced(typed_cards("red joker, xb as").unwrap()), "Xr Xb As");
    let turkish = "maça as SİNEK İKİLİSİ kupa valesi kırmızı joker";
    assert_eq!(spaced(typed_cards(turkish).unwrap()), "As 2c Jh Xr");
    for text in [
        "kupa",
        "papaz",
        "kupa karo",
        "Q",
        "7h ♦",
        "red queen",
        "joker of clubs",
        "back",
        "1",
        "7hh",
        "11d",
    ] {
        assert!(typed_cards(text).is_err(), "{text}");
    }
}

#[test]
fn ranks_alone_mean_every_legal_move_that_has_them() {
    let position = pishti("2c 2d 3c Kc", "3d", "");
    for (text, moves) in
        [("k", "Kc"), ("three", "3c"), ("2", "2c | 2d"), ("9", "there is no nine to play")]
    {
        assert_eq!(meant(&position, text), moves);
    }
    let position = pits_lead("5c 5d 8c 9d Th Jc Qs Kc As Xb");
    for (text, moves) in [
        ("5 5", "5c 5d"),
        ("55", "5c 5d"),
        ("8 9 10 J Q K", "8c 9d Th Jc Qs Kc"),
        ("joker", "Xb"),
        ("q k as", "Qs Kc As"),
        ("8 9 joker", "8c 9d Xb as 789 | 8c 9d Xb as 89T"),
        ("8 9 joker as 8 9 10", "8c 9d Xb as 89T"),
        ("5 5 5", "of that rank there is only 5c 5d to play"),
        ("kız papaz maça ası", "Qs Kc As"),
        ("pas", "the leader may not pass"),
        ("p", "the leader may not pass"),
    ] {
        assert_eq!(meant(&position, text), moves);
    }
}

#[test]
fn suits_matter_where_they_score_or_make_a_run() {
    fn alike<G: Game>(position: &PositionBuf<G>, text: &str) -> bool {
        let view = position.position().view;
        let [first, second] = meanings(view, text).unwrap()[..] else { panic!("{text}") };
        G::PRESENT.are_alike(view, first, second)
    }
    let position = pishti("2c 2d Kc Kd", "3d", "");
    assert_eq!(["2", "k"].map(|text| alike(&position, text)), [false, true]);
    let position = pits_lead("5c 5d 6c 7c Jc Jd Kh As 2c 2d");
    assert_eq!(
        ["5", "j", "2", "5 6 7"].map(|text| alike(&position, text)),
        [false, true, true, false]
    );
}

#[test]
fn a_decision_in_pishti_has_the_kind_that_explains_it() {
    let kind = |position: &PositionBuf<Pishti>, moves: &str| {
        let cards = typed_cards(moves).unwrap();
        Pishti::PRESENT.decision(&position.position(), cards[0], cards[1])
    };
    let position = pishti("3c 4h Jc Kc", "3d", "");
    assert_eq!(
        ["3c 3c", "4h 3c", "Jc 3c"].map(|moves| kind(&position, moves)),
        ["matches", "matches left", "matches left"]
    );
    let position = pishti("3c 4h Jc Kc", "9d", "");
    assert_eq!(
        ["3c 4h", "Jc 4h", "4h Jc"].map(|moves| kind(&position, moves)),
        ["discards", "jacks", "jacks"]
    );
    assert_eq!(kind(&pishti("3c 4h Kc", "9d", r#""5c","5d""#), "3c 4h"), "leads");
}

#[test]
fn the_cards_seen_are_counted_by_rank() {
    let text = cards_seen(&pishti("3c 4h Kc", "9d", r#""5c","5d""#).position(), &[]);
    assert_eq!(
        text,
        "Seen: 5c 5d 9d\nRank:    A 2 3 4 5 6 7 8 9 T J Q K\nUnseen:  4 4 3 3 2 4 4 4 3 4 4 4 3"
    );
}

#[test]
fn a_reason_is_a_fact_of_the_position() {
    fn why<G: Game>(position: &PositionBuf<G>, played: &str, best: &str) -> String {
        let position = position.position();
        let [played, best] = [played, best].map(|text| position.parse_move(text).unwrap());
        G::PRESENT.reasons(&position, played, best).join(" ")
    }
    // The other seat holds 3 of 46 unseen cards, and 1 − (44 × 43 × 42) / (46 × 45 × 44) is 12.8%.
    let lead = pishti("7c 7d 5c", "9d", r#""5h","5s""#);
    assert_eq!(
        why(&lead, "7c", "5c"),
        "Two sevens were unseen, so this lead risked a pishti 13% of the time; one five was."
    );
    let take = pishti("3c Td Jc Kc", "3d", "");
    assert_eq!(why(&take, "Kc", "3c"), "3c would have taken 5 cards worth 0 points.");
    assert_eq!(why(&take, "Jc", "3c"), "3c takes the same pile, and keeps the jack.");
    assert!(why(&take, "Td", "Kc").starts_with("This put 3 points on the table"));

    let lead = pits_lead("5c 5d 8c 9d Th Jc Qs Kc As Xb");
    assert!(why(&lead, "Th", "5c 5d").contains("take 4 plays to shed, and after 5c 5d only 1"));
    assert!(why(&lead, "Xb", "5c 5d").starts_with("This leaves 0 wild cards in hand"));
}
