/* The shapes of what the hub sends, for the type checker. docs/api.md and docs/console-api.md explain them. */

interface Point { x: number; y: number }
interface Pose extends Point { heading: number }
interface GlobePose { lat: number; lon: number; bearing_deg: number }
interface Controls { speed: number | null; steer?: number; throttle?: number; brake?: number }

interface World {
  id: number; world_t: number; attempt: number; paused: boolean; ended: boolean;
  city: string; lesson: string | null; hour: number; rain: number; fog: number; traffic?: number; triggers?: string[]; title?: string | null;
}
interface Station {
  speed: number | null;
  id: number; world: number; name: string; station: string; pupil: string | null;
  connected: boolean; loading: boolean; spectator: boolean; force: boolean; has_profile: boolean;
  x: number | null; y: number | null; heading: number | null;
  rtt_ms: number; added_delay_ms: number; driver?: number; faults?: number; route?: number[][];
  tells_faults?: boolean; finished?: boolean; at_barrier?: boolean; hazards?: { kind: string; state: string }[];
  health: (Omit<Controls, 'speed'> & { fps?: number; wheel?: string; wheel_status?: string; profile_failed?: boolean; unsent_files?: number }) | null;
  coupling?: { kind: string; role: string; partner: number; bandwidth_hz: number; tension_n: number; taken_over: boolean } | null;
}
interface Trial { participants: string[]; condition: string }
interface Study { file: string; title: string; trials?: Trial[]; problem?: string }
interface RunningStudy { title: string; trials: number; completed: number; statuses: string[]; current: (Trial & { trial: number; status: string }) | null }
interface Joining { addresses: string[]; code: string }
interface State { t: number; worlds: World[]; stations: Station[]; recording?: string; recording_problem?: string; replay?: { stage: number }; study?: RunningStudy | null }

/** id, model, x, y, heading, length, width, and 1 for a driver */
type Thing = [number, string, number, number, number, number, number, number];
interface Overhead { things: Thing[]; signals: string }
interface WorldOverhead extends Overhead { world: number; city: string }
interface Happening extends Partial<Point> {
  number: number; kind: string; t: number; details: Record<string, any>;
  world_t?: number; attempt?: number; world?: number; station?: number; name?: string; stage?: number; driver?: number;
}

interface Road {
  name: string; rank: number; layer: number; width: number; limit_kmh: number;
  guessed: boolean; one_way: boolean; tunnel: boolean; middle: Point & GlobePose; line: number[];
}
interface Entry { road: number; sign: string; signal: number; mouth: Point & GlobePose }
interface Junction extends Point { rank: number; has_signs: boolean; guessed: boolean; entries: Entry[]; line: number[] }
interface Area { kind: 'water' | 'green' | 'paved' | 'building'; rings: number[][] }
interface Chart {
  hash: string; side: 'left' | 'right'; mph: boolean; credit: string; box: number[];
  roads: Road[]; junctions: Junction[]; areas: Area[];
}

interface City { name: string; bundled: boolean }
interface Lesson { name: string; title: string; summary: string; least_drivers: number; bundled: boolean }
interface Pupil { id: string; name: string; code: string; notes: string; profile: string }
interface Drive {
  recording: string; driver: number; began: string; city: string; lesson: string;
  duration_s: number; distance_m: number; attempts: number; faults: number; collisions: number;
}
interface RecordingSummary { name: string; began?: string; duration_s?: number; bytes?: number; city?: string; lesson?: string; drivers: string[]; problem?: string }
interface Stage { stage: number; world: number; city: string; lesson: string; first_t: number; last_t: number }
interface RecordedDriver {
  driver: number; id: number; stage: number; name: string; station: string;
  first_t: number; last_t: number; distance_m: number; moved: boolean; attempts: number;
}
interface Recording { began: string; first_t: number; stages: Stage[]; drivers: RecordedDriver[]; events: Happening[] }
interface Moment extends Overhead {
  t: number; world_t: number; attempt: number; drivers: (Pose & Controls & { driver: number; id: number })[];
}

type Child = Node | string | false | null | undefined | Child[];

/** Builds a page. The signal is aborted when the user leaves it. */
type Page = (query: URLSearchParams, signal: AbortSignal) => Promise<Child>;
