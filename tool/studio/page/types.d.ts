// What the server sends. A class is its index in the project's list.

/** The answer to api/summary. */
interface Summary {
  project: Project;
  stages: { name: string; stale: string }[];
  faults: { stages?: string; gates?: string; model?: string; test?: string; data?: string; clips?: string };
  hil: Record<string, HilRun>;
  data?: Data;
  model?: Model;
  clips: Clip[];
  contract?: { float_test_macro_accuracy?: number | null; test_macro_accuracy?: number; test_part?: string;
    test_interval?: Interval | null; float_test_interval?: Interval | null; events?: EventScore[];
    gate_recordings?: { events?: EventScore[] }[] };
  test?: { int8: Score & { part: string; meaning: string }; float: Score | null };
}

interface Project {
  name: string;
  version: string;
  classes: ClassInfo[];
  /** All that can be recorded: the classes, and then any motions and "none/clip". */
  labels: ClassInfo[];
  has_postures: boolean;
  rest_pose: Pose;
  /** Where a hand is usually held, on the track's axes. */
  reach: Record<Axis, [number, number]>;
  sensor: [number, number];
  simulates: boolean;
}

interface ClassInfo { name: string; key: string; is_none: boolean; is_clip: boolean; is_built_in_motion: boolean; pose: Pose | null }

/** Its label is an index into the project's labels. */
interface Clip { id: string; person: string; label: number }

/** The joints of posed_hand.c by name, and `in_view`. */
type Pose = Record<string, number | boolean>;

interface Data {
  frames: number;
  bursts: number;
  excluded: number;
  simulated: number;
  mislabels: number;
  edits: number;
  coverage: Coverage;
}

interface CoverageRow { name: string; frames: number[]; enough: number }

interface Coverage {
  all: CoverageRow;
  people: CoverageRow[];
  distances: CoverageRow[];
  next: { label: number | null; text: string }[];
}

type Interval = [low: number, high: number];

interface GroupScore { frames: number; balanced_accuracy: number; interval: Interval }

/** As `janken eval --json` prints it. */
interface Score extends GroupScore {
  per_class_interval: Record<string, Interval>;
  confusion: number[][];
  per_person: Record<string, GroupScore>;
  per_distance: Record<string, GroupScore>;
  record_next: string[];
}

interface EventCounts { gestures: number; hits: number; false_events: number; hit_rate: number | null; interval: Interval | null }

interface EventScore extends EventCounts {
  source: string;
  kind: string;
  minutes: number | null;
  median_delay_ms: number | null;
  false_events_per_10_minutes: number | null;
  classes: Record<string, EventCounts>;
}

interface Epoch {
  epoch: number;
  planned_epochs: number;
  loss: number | null;
  accuracy: number | null;
  validation_loss: number | null;
  validation_accuracy: number | null;
}

interface Tensor { shape: number[]; arena_offset: number; bytes: number }

interface Layer {
  name: string;
  kernel: string;
  output: Tensor;
  macs: number;
  parameter_bytes: number;
  live_bytes: number;
  estimated_cycles: number;
  last_layer: number;
  scratch_offset: number;
  scratch_bytes: number;
}

interface Model {
  layers: Layer[];
  sha256: string;
  flash_bytes: number;
  total_flash_bytes: number;
  arena_bytes: number;
  ram_bytes: number;
  cpu: string;
  clock_mhz: number;
  estimated_ms: number;
  macs: number;
  inputs: Tensor[];
  second_network?: { layers: Layer[]; state_bytes: number };
}

interface HilRun { utc: string; frames: number; mismatches: number; largest_gap_steps: number; backend: string; model_sha256: string }

interface Frame {
  id: string | null;
  person: string;
  burst: string;
  label: number | null;
  predicted: number | null;
  scores: number[];
  distance_mm: number;
  /** These two come only with the recordings' own gallery. */
  suspicion?: string | null;
  part?: "train" | "validation" | "test" | "withheld" | "new" | "unused";
  crop: "whole" | "clipped" | "empty";
  excluded: boolean;
  relabelled: boolean;
  simulated: boolean;
  picture: string;
  input: string;
}

interface Gallery {
  total: number;
  frames: Frame[];
  bursts: { name: string; person: string; label: number | null }[];
}

interface Pixels { width: number; height: number; pixels: string }

type Axis = "x_mm" | "y_mm" | "z_mm";

interface Track extends Record<Axis, number> { present: boolean; speed_mm_s: number }

/** Its scores and classes are indexed as the model's names are. Older firmware sends no track. */
interface Result { scores: number[]; frame_class: number | null; held: number | null; armed: boolean; time_ms: number; track?: Track }

interface GestureEvent { name: string; time_ms: number; repeat?: boolean }

/** The postures, and then the motions. */
interface ModelNames { classes: string[]; motion_count: number }

/** The keys of `janken replay --json`, and more. */
interface Timeline extends ModelNames {
  number: number;
  frames: number;
  duration_ms: number;
  time_ms: number[];
  assumed_rate_hz: number | null;
  events: (GestureEvent & { frame: number })[];
  releases: { name: string; frame: number }[];
  track: (Record<Axis, number> & { frame: number })[];
}

interface LiveFrame {
  id: number;
  received: number;
  missed: number;
  rate_hz: number | null;
  depth: Pixels;
  input?: Pixels;
  distance_mm?: number;
  result?: Result;
  /** The latest few, in order, so that a page which skips frames misses none. */
  events: GestureEvent[];
}

interface Bank {
  state: string;
  slot: "A" | "B" | null;
  version?: number;
  highest_version?: number;
  bytes?: number;
  model_sha256?: string;
  rejected?: { version: number; reason: string };
}

interface Board extends ModelNames {
  kind: string;
  version: string;
  emulated: boolean;
  is_posable: boolean;
  can_load: boolean;
  load_fault: string;
  has_model: boolean;
  runs_our_model: boolean;
  model_origin: string;
  backend: string;
  slots: { has_key: boolean; app: Bank; model: Bank; data: Bank } | null;
}

interface Capture {
  phase: "idle" | "countdown" | "recording";
  label: number;
  elapsed_ms: number;
  countdown_ms: number;
  clip_ms: number;
  samples: number;
  limit: number;
  hint: string;
  notice: string;
}

interface Live {
  sequence: number;
  state: "connecting" | "connected" | "waiting" | "lent" | "off";
  fault: string;
  port: string | null;
  board: Board | null;
  frame: LiveFrame | null;
  capture: Capture;
}

interface Job {
  name: "build" | "hil" | "profile" | "keygen" | "package" | "update";
  number: number;
  state: "running" | "done" | "failed" | "cancelled";
  log: string;
  result?: { layers?: { instructions: number }[] };
}

interface Status { revision: number; is_behind: boolean; has_project: boolean; fault: string; job: Job | null }

interface SensorSettings { width: number; height: number; fov_x_deg: number; mirror?: boolean; rotate_deg?: number }

interface Choices { sensors: Record<string, SensorSettings>; cpus: string[]; postures: Record<string, Pose>; motions: string[] }

/** The settings that are in force. The first three have a value for each gesture. */
type Decision = Record<"enter" | "hold_ms" | "motion_enter", Record<string, number>> &
  Record<"smoothing" | "leave" | "release_ms" | "still_mm" | "still_ms" | "pause_ms" | "motion_pause_ms", number>;

/** Without a project that opens, it has only the first two. */
interface Setup {
  folder: string;
  choices: Choices;
  decision?: Decision;
  /** These keys of janken.json, over the recipe's defaults. */
  settings?: {
    classes: string[];
    motions?: string[];
    sensor?: SensorSettings;
    cpu?: string;
    postures: Record<string, unknown>;
    decision: Record<string, any>;
    train: { epochs: number | "auto" };
  };
}

interface PostureDraft { description: Record<string, unknown>; close_up: Pixels; depth: Pixels; input: Pixels }

interface Counts { frames?: number; clips?: number; classes: Record<string, number>; people: Record<string, Record<string, number>> }

interface Understood {
  fields: string[];
  other_fields: string[];
  units: string[];
  rejected_zones: number;
  lines_passed_over: number;
  notes: string[];
  first_frame_mm: (number | null)[][];
}

/** As `janken import --json` prints it. A refusal has only "error", and a dry run nothing from "stored" on. */
interface ImportResult {
  error?: string;
  added: number;
  found: Counts;
  understood: Understood;
  stored?: Counts;
  duplicates?: number;
  kept?: number;
  excluded?: number;
  edits?: unknown[];
}

interface ImportReport { log: string; result?: ImportResult; picture?: Pixels }

interface Trial { rows: EventScore[]; notes: string[] }

/** As `janken runs --json` prints it. One with a fault has little else. */
interface Run {
  id: string;
  name: string | null;
  fault: string | null;
  created_utc: string;
  passed: boolean;
  built: boolean;
  model_sha256: string;
  /** The kinds of board that it passed on. */
  hil: string[];
  packages: { type: string; version: number }[];
  score: string;
  balanced_accuracy: number | null;
  interval: Interval | null;
  cost: { ram_bytes: number; total_flash_bytes: number };
  changes: string[];
}

/** A frame, clip or moment of a stream on which two runs differ. Only a frame has pictures. */
interface Change { id: string | null; person: string | null; label: string | null; a: string | null; b: string | null; time_ms?: number; picture?: string; input?: string }

interface Measure extends Record<"a" | "b", { value: number | null; interval: Interval | null }>, Record<"fixed" | "broken", { total: number; shown: Change[] }> {
  source: string;
  kind: string;
  figure: "balanced_accuracy" | "hit_rate" | "false_events";
  count: number;
  verdict: string;
  tests: { unit: string; count: number; better: number; worse: number }[];
}

/** As `janken compare --json` prints it, but for the form of "fixed" and "broken". */
interface Comparison { a: Run; b: Run; verdict: string; conclusion: string; changes: string[]; notes: string[]; measures: Measure[] }

interface Package { version: number; target: string; image_bytes: number; model_sha256: string }

interface Releases { packages: Package[]; targets: string[]; next_version: number; has_private_key: boolean; has_public_key: boolean }

type Precision = "int8" | "float";

interface ReportData {
  summary: Summary;
  history: Epoch[];
  written_utc: string;
  mislabels?: Gallery;
  cells?: Record<Precision, Record<string, Gallery>>;
}

// The page's own.

type Child = Node | string | number | null | undefined | false | Child[];

/** Its name is its path within what was dropped. */
interface NamedFile { name: string; file: File }

/** A view is created each time it is opened. Its handlers get the state at once, and after each change. */
interface View {
  root: HTMLElement;
  onSummary?(summary: Summary): void;
  onStatus?(status: Status): void;
  onLive?(live: Live): void;
  onFiles?(files: NamedFile[]): void;
  /** Returns whether it used the key. */
  onKey?(key: string): boolean;
}
