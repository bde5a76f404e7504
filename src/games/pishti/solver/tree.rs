//! The public tree of one round: a node before each of its six choices, and a matrix of payoffs
//! for the two forced moves that follow.

use rustc_hash::FxHashMap;

use super::{
    features::key,
    kinds::bits,
    shape::{CHOICES, LANES, Shape, shapes},
    table::Table,
    twins::Twins,
    value::{Memo, Value},
};

/// Payoffs are stored as whole numbers of these parts of a point, which halves their memory.
pub(super) const PARTS: f32 = 256.0;

/// The first seat's payoff for a table at the end of a round and the margin that it expects there,
/// when that is not the margin itself. It must lie within 127 of zero.
pub(super) type Utility<'a> = Option<&'a dyn Fn(&Table, f32) -> f32>;

/// The first seat's payoff for each last card of one seat, given that of the other.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Payoffs(pub(super) [i16; LANES]);

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Node {
    pub(super) shape: u32,
    /// Where its children start among the nodes or, after the last choice, the leaves.
    pub(super) children: u32,
    /// Where its slots start in a strategy.
    pub(super) slots: u32,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Leaf {
    /// Where its matrix starts, with a line for each playable kind.
    pub(super) matrix: u32,
    /// What to add to each payoff. Leaves that differ only in points share a matrix.
    pub(super) lead: f32,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    pub(super) shapes: Vec<Shape>,
    /// The root is first.
    pub(super) nodes: Vec<Node>,
    pub(super) leaves: Vec<Leaf>,
    /// The matrices, as lines over the first seat's last card and as lines over the dealer's.
    pub(super) matrices: [Vec<Payoffs>; 2],
    /// The length of a strategy.
    pub(super) slots: usize,
}

impl Tree {
    pub(super) fn new(table: &Table, value: &Value, utility: Utility<'_>) -> Self {
        let shapes = shapes(Twins::new(table));
        let mut builder = Builder {
            shapes: &shapes,
            tree: Self { nodes: vec![Node::default()], ..Self::default() },
            memo: Memo::new(value),
            utility,
            leaves: FxHashMap::default(),
            matrices: FxHashMap::default(),
            lines: FxHashMap::default(),
        };
        builder.tree.nodes[0] = builder.node(table, shapes.len() as u32 - 1);
        let tree = builder.tree;
        Self { shapes, ..tree }
    }

    #[inline(always)]
    pub(super) fn shape(&self, node: Node) -> &Shape {
        &self.shapes[node.shape as usize]
    }

    #[inline(always)]
    pub(super) fn child(&self, node: Node, edge: usize) -> Node {
        self.nodes[node.children as usize + edge]
    }
}

/// Many paths lead to one table, so what follows the fifth, sixth and seventh move is made once.
struct Builder<'a> {
    shapes: &'a [Shape],
    tree: Tree,
    memo: Memo<'a>,
    utility: Utility<'a>,
    leaves: FxHashMap<Table, u32>,
    matrices: FxHashMap<Table, u32>,
    lines: FxHashMap<(u64, [u16; 2], Option<u8>), [i16; LANES]>,
}

impl Builder<'_> {
    fn node(&mut self, table: &Table, index: u32) -> Node {
        let shape = &self.shapes[index as usize];
        let slots = self.tree.slots as u32;
        self.tree.slots += shape.entries.len();
        if shape.turn + 1 == CHOICES {
            return Node { shape: index, children: self.leaves(table, shape), slots };
        }
        let children = self.tree.nodes.len();
        self.tree.nodes.resize(children + shape.edges.len(), Node::default());
        for (child, edge) in (children..).zip(&shape.edges) {
            self.tree.nodes[child] = self.node(&table.after(edge.kind.into()), edge.shape);
        }
        Node { shape: index, children: children as u32, slots }
    }

    fn leaves(&mut self, table: &Table, shape: &Shape) -> u32 {
        if let Some(&start) = self.leaves.get(table) {
            return start;
        }
        let start = self.tree.leaves.len() as u32;
        for edge in &shape.edges {
            let mut table = table.after(edge.kind.into());
            let lead = self.set_points_aside(&mut table) * PARTS;
            let matrix = self.matrices.get(&table).copied().unwrap_or_else(|| {
                self.matrix(&table, &shape.twins.after(edge.kind.into()), edge.next_kinds)
            });
            self.tree.leaves.push(Leaf { matrix, lead });
        }
        self.leaves.insert(*table, start);
        start
    }

    /// Returns the lead that it took off the table. Only a margin is a plain sum.
    fn set_points_aside(&self, table: &mut Table) -> f32 {
        if self.utility.is_some() {
            return 0.0;
        }
        let [first, dealer] = std::mem::take(&mut table.points);
        f32::from(first) - f32::from(dealer)
    }

    fn matrix(&mut self, table: &Table, twins: &Twins, kinds: u16) -> u32 {
        let start = self.tree.matrices[0].len() as u32;
        let mut columns = [Payoffs::default(); LANES];
        for kind in bits(kinds.into()) {
            let mut line = self.line(table.after(kind));
            if let Some(twin) = twins.next(kind) {
                // This lane stands both for a match and for any twin.
                let same = f32::from(table.unseen.count(kind) - 1);
                let all = f32::from(twins.cards(kind) - 1);
                let sum = same * f32::from(line[kind]) + (all - same) * f32::from(line[twin]);
                line[kind] = rounded(sum / all);
            }
            for lane in 0..LANES {
                columns[lane].0[kind] = line[lane];
            }
            self.tree.matrices[1].push(Payoffs(line));
        }
        self.tree.matrices[0].extend(bits(kinds.into()).map(|kind| columns[kind]));
        self.matrices.insert(*table, start);
        start
    }

    /// The payoff for each kind that the dealer may end the round with.
    fn line(&mut self, mut table: Table) -> [i16; LANES] {
        let lead = (self.set_points_aside(&mut table) * PARTS) as i16;
        let roles = roles(&table);
        let likeness = (key(&table), table.points, table.first_taker);
        let by_role = self.lines.entry(likeness).or_insert_with(|| {
            let mut by_role = [None; LANES];
            for kind in table.unseen.distinct() {
                by_role[usize::from(roles[kind])].get_or_insert_with(|| {
                    let end = table.after(kind);
                    let margin = self.memo.margin(&end);
                    rounded(self.utility.map_or(margin, |utility| utility(&end, margin)) * PARTS)
                });
            }
            by_role.map(Option::unwrap_or_default)
        });
        roles.map(|role| by_role[usize::from(role) % LANES].saturating_add(lead))
    }
}

/// A number for each kind, which plain ranks share if the value cannot tell them apart.
fn roles(table: &Table) -> [u8; LANES] {
    const PLAIN_TOP: u8 = 5;
    let mut roles = [0; LANES];
    for (kind, role) in roles.iter_mut().enumerate() {
        *role = if table.unseen.is_plain(kind) { table.unseen.count(kind) } else { kind as u8 };
    }
    if let Some(top) = table.top.filter(|&top| table.unseen.is_plain(top.into())) {
        roles[usize::from(top)] = PLAIN_TOP;
    }
    roles
}

/// Unlike `round`, this needs no call on any processor.
fn rounded(number: f32) -> i16 {
    (number + 0.5_f32.copysign(number)) as i16
}
