//! PDUs as bytes, in the layouts of IEEE 1278.1.

use std::f32::consts::FRAC_PI_2;

pub const SITE: u16 = 9;

/// The body of a PDU, built field by field.
#[derive(Clone, Default)]
pub struct Pack(pub Vec<u8>);

impl Pack {
    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend(bytes);
        self
    }

    pub fn shorts(self, numbers: &[u16]) -> Self {
        (numbers.iter()).fold(self, |pack, it| pack.bytes(&it.to_be_bytes()))
    }

    pub fn longs(self, numbers: &[u32]) -> Self {
        (numbers.iter()).fold(self, |pack, it| pack.bytes(&it.to_be_bytes()))
    }

    pub fn floats(self, numbers: &[f32]) -> Self {
        (numbers.iter()).fold(self, |pack, it| pack.bytes(&it.to_be_bytes()))
    }

    pub fn world(self, position_m: [f64; 3]) -> Self {
        self.bytes(position_m.map(f64::to_be_bytes).as_flattened())
    }

    /// An entity type, from its first numbers.
    pub fn kind(self, dotted: &str) -> Self {
        let mut numbers: Vec<u16> = dotted.split('.').map(|it| it.parse().unwrap()).collect();
        numbers.resize(7, 0);
        let small: Vec<_> = numbers.iter().map(|it| *it as u8).collect();
        let head = self.bytes(&small[..2]).shorts(&numbers[2..3]);
        head.bytes(&small[3..])
    }

    /// The whole PDU, in version 7 and exercise 1.
    pub fn pdu(self, pdu_type: u8) -> Vec<u8> {
        let family = match pdu_type {
            2 | 3 => 2,
            5..=10 => 3,
            41..=45 => 9,
            11..=22 => 5,
            23 | 28 => 6,
            25..=27 => 4,
            33 => 7,
            51..=65 => 10,
            _ => 1,
        };
        let length = 12 + self.0.len() as u16;
        let header = Self::default().bytes(&[7, 1, pdu_type, family, 0, 0, 0, 0]);
        header.shorts(&[length, 0]).bytes(&self.0).0
    }
}

/// An entity that stands still and faces east.
#[derive(Clone, Copy)]
pub struct State<'a> {
    pub id: [u16; 3],
    pub force: u8,
    pub kind: &'a str,
    pub guise: &'a str,
    pub at: [f64; 3],
    pub appearance: u32,
}

impl<'a> State<'a> {
    pub fn opposing(number: u16, kind: &'a str, at: [f64; 3]) -> Self {
        Self {
            id: [SITE, 1, number],
            force: 2,
            kind,
            guise: kind,
            at,
            appearance: 0,
        }
    }

    pub fn pdu(self) -> Vec<u8> {
        let head = Pack::default().shorts(&self.id).bytes(&[self.force, 0]);
        let body = head.kind(self.kind).kind(self.guise).floats(&[0.0; 3]);
        let body = body.world(self.at).floats(&[FRAC_PI_2, 0.0, -FRAC_PI_2]);
        let body = body.longs(&[self.appearance]).bytes(&[1]).bytes(&[0; 39]);
        let marking = format!("X{:\0<10}", self.id[2]);
        let body = body.bytes(&[1]).bytes(marking.as_bytes());
        body.longs(&[0]).pdu(1)
    }
}

/// A Detonation of a round that flew east.
#[derive(Clone, Copy, Debug)]
pub struct Burst<'a> {
    pub munition: &'a str,
    pub warhead: u16,
    pub quantity: u16,
    pub result: u8,
    /// The PDU status byte.
    pub status: u8,
}

impl Burst<'_> {
    pub fn pdu(self, event: u16, target: [u16; 3], at: [f64; 3]) -> Vec<u8> {
        let ids = Pack::default().shorts(&[SITE, 1, 1]).shorts(&target);
        let body = ids.shorts(&[0, 0, 0, SITE, 1, event]);
        let body = body.floats(&[0.0, 800.0, 0.0]).world(at);
        let body = body.kind(self.munition);
        let body = body.shorts(&[self.warhead, 0, self.quantity, 0]);
        let mut pdu = body.floats(&[0.0; 3]).bytes(&[self.result, 0, 0, 0]).pdu(3);
        pdu[10] = self.status;
        pdu
    }
}

/// A transmitting radio of the other simulator's entity 1, on 45.5 MHz.
pub fn transmitter(at: [f64; 3]) -> Vec<u8> {
    let head = Pack::default().shorts(&[SITE, 1, 1, 3]).kind("7.1.225.3");
    let body = head.bytes(&[2, 7, 0, 0]).world(at).bytes(&[0; 16]);
    let body = body.longs(&[0, 45_500_000]).floats(&[25_000.0, 40.0]);
    body.shorts(&[0, 3, 1, 5, 0, 0, 0, 0]).pdu(25)
}

/// Eight samples of speech on that radio.
pub fn speech() -> Vec<u8> {
    let head = Pack::default().shorts(&[SITE, 1, 1, 3, 1, 0]);
    head.longs(&[8_000]).shorts(&[64, 8]).bytes(&[7; 8]).pdu(26)
}

/// An opposing tank company in line, of the other simulator's entities 1 and 2.
pub fn aggregate(at: [f64; 3]) -> Vec<u8> {
    let head = Pack::default().shorts(&[SITE, 1, 500]).bytes(&[2, 2]);
    let body = head.kind("1.1.222.5.2").longs(&[4]).bytes(&[1]);
    let body = body.bytes(format!("{:\0<31}", "2 Coy").as_bytes());
    let body = body.floats(&[100.0, 600.0, 3.0, FRAC_PI_2, 0.0, -FRAC_PI_2]);
    let body = body.world(at).floats(&[0.0; 3]).shorts(&[0, 2, 0, 0]);
    body.shorts(&[SITE, 1, 1, SITE, 1, 2]).longs(&[0]).pdu(33)
}

/// A PDU that the node has sent. Fields are read by their offsets from the start of the header.
#[derive(Clone, Debug)]
pub struct Heard(pub Vec<u8>);

impl Heard {
    fn field<const N: usize>(&self, offset: usize) -> [u8; N] {
        self.0[offset..offset + N].try_into().unwrap()
    }

    pub fn pdu_type(&self) -> u8 {
        self.0[2]
    }

    pub fn short(&self, offset: usize) -> u16 {
        u16::from_be_bytes(self.field(offset))
    }

    pub fn long(&self, offset: usize) -> u32 {
        u32::from_be_bytes(self.field(offset))
    }

    pub fn id(&self, offset: usize) -> [u16; 3] {
        [0, 2, 4].map(|more| self.short(offset + more))
    }

    pub fn float(&self, offset: usize) -> f64 {
        f32::from_be_bytes(self.field(offset)).into()
    }

    pub fn vector(&self, offset: usize) -> [f64; 3] {
        [0, 4, 8].map(|more| self.float(offset + more))
    }

    pub fn world(&self, offset: usize) -> [f64; 3] {
        [0, 8, 16].map(|more| f64::from_be_bytes(self.field(offset + more)))
    }

    /// Whether it is an Entity State of that entity.
    pub fn is_state_of(&self, id: [u16; 3]) -> bool {
        self.pdu_type() == 1 && self.id(12) == id
    }

    /// So many bits of an Entity State's appearance, from this one up.
    pub fn bits(&self, first: u32, count: u32) -> u32 {
        self.long(84) >> first & ((1 << count) - 1)
    }

    /// The change indicator and the value of an Entity State's articulated part.
    pub fn part(&self, kind: u32) -> Option<(u8, f64)> {
        let mut records = (0..usize::from(self.0[19])).map(|nth| 144 + 16 * nth);
        let record = records.find(|record| self.long(record + 4) == kind)?;
        Some((self.0[record + 1], self.float(record + 8)))
    }

    /// Asserts that `dis-rs` reads it as one PDU of a type that it knows.
    #[track_caller]
    pub fn assert_readable(&self) {
        let pdus = dis_rs::parse(&self.0).unwrap();
        let is_known = !matches!(pdus[0].body, dis_rs::model::PduBody::Other(_));
        assert!(pdus.len() == 1 && is_known, "{pdus:?}");
    }
}
