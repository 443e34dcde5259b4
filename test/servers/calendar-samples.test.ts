import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { expandFile } from '../../src/main/connections/calendar/agenda.ts'
import { vcalendar, vevent } from '../support/calendar/text.ts'

const FOLDER = join(process.env.WD_SHARED ?? '../shared', 'data/calendars')

// The count and hash of the sorted "start end busy|free" lines from 1997 to 2027, seen from New York,
// as Python's recurring-ical-events 3.10.3 gives them.
const EXPECTED: Record<string, string> = {
  'Germany.ics': '159 bac65c04147b',
  'after_many_events_in_order.ics': '7 d2fcb10d8869',
  'alarm_1_week_before_event.ics': '1 09aa6c4836d4',
  'alarm_absolute_edited.ics': '1 b5d370b1337f',
  'alarm_around_event_boundaries.ics': '1 3969ddf0df44',
  'alarm_of_repeated_event.ics': '6 fa1f65c97b55',
  'alarm_removed_and_moved.ics': '6 5932844d6cad',
  'alarms_at_the_same_time.ics': '3 55271f685820',
  'discourse_no_dtend.ics': '4 9fb9055e670c',
  'duration.ics': '3 9763cb086c11',
  'each_week_but_one_deleted.ics': '7 c33d2a4f552b',
  'end_before_start_event.ics': '1 df5c7fe5d618',
  'fablab_cottbus.ics': '147 c6b83fe747b5',
  'issue_113_period_in_rdate.ics': '9 13f6f552dd64',
  'issue_117_until_before_dtstart.ics': '0 e3b0c44298fc',
  'issue_132_swapped_start_and_end.ics': '1 28dc7ec04726',
  'issue_148_edge_case_2.ics': '3 a967c41bc9bf',
  'issue_148_exdate_and_rdate_updated.ics': '3 32e8d6f416bb',
  'issue_151_macos_linux_difference.ics': '13 3d0735b09c7f',
  'issue_15_duplicated_events.ics': '3 35c83f16e40c',
  'issue_164_duplicated_event.ics': '66 0f96857acda3',
  'issue_179_example.ics': '31 658c838264aa',
  'issue_18_cancel_status.ics': '2 4ceaeecaf1bb',
  'issue_201_test_matrix.ics': '15 6bc012bd0186',
  'issue_223_one_event_with_sequence.ics': '2 2c59bf02d326',
  'issue_243_recurrence_id_is_not_identical_to_dtstart.ics': '4505 0b0b4de336db',
  'issue_253_edge_case_1.ics': '2 962e1ba43e73',
  'issue_27_t1.ics': '2 56d79521da17',
  'issue_28_rrule_with_UTC_endinginZ.ics': '24 d50c33b32afe',
  'issue_4.ics': '462 a8899a153149',
  'issue_48_daylight_aware_repeats.ics': '380 bb6868bb0aa2',
  'issue_4_rrule_until.ics': '12 caa907483b1e',
  'issue_61_time_zone_error.ics': '1 ae6d8ac40545',
  'issue_62_moved_event_2.ics': '6 2891cdd86b09',
  'issue_86_x_wr_timezone_without_time_zone_in_dt.ics': '1 afc84dbc1eda',
  'issue_97_simple_todo.ics': '0 e3b0c44298fc',
  'machbar_16_feb_2019.ics': '3080 b6dc5eec009b',
  'no_events.ics': '0 e3b0c44298fc',
  'one_day_event_repeat_every_day.ics': '3225 420ff1f7ca64',
  'one_event_repeat_every_3_days.ics': '1076 a8da028c6c63',
  'rdate2.ics': '594 fa51a8de15ba',
  'rdate_hackerpublicradio.ics': '12 fd32e2ed3de7',
  'recurring_events_changed_duration.ics': '7 f07c78c1732e',
  'same_event_recurring_at_same_time.ics': '6 086059eb92ae',
  'subcomponents.ics': '1 41014765a757',
  'three_events_one_edited.ics': '3 608d27db957d',
  'zero_size_event.ics': '1 cac36cc16289',
}
const UNREADABLE: Record<string, string> = { 'bad_rrule_missing_until_event.ics': 'unknown part, UNTL' }

const read = (bytes: Uint8Array, start: number, end: number, zone: string) =>
  expandFile({ name: 'sample.ics', sha256: '', bytes }, { start, end }, zone)

const timeOf = (stamp: string) =>
  Date.parse(`${stamp.replace('Z', '')}T000000`.replace(/(....)(..)(..)T(..)(..)(..).*/, '$1-$2-$3T$4:$5:$6Z'))

const RULES = readFileSync(join(FOLDER, 'icalrecur_test.txt'), 'utf8')
  .split(/\n\s*\n/)
  .map((block) =>
    Object.fromEntries([...block.matchAll(/^([A-Z-]+):(.*)/gm)].map(([, name, value]) => [name, value!.trim()])),
  )
  .filter(({ RRULE }) => RRULE)

test('every sample is accounted for', () => {
  const known = [...Object.keys({ ...EXPECTED, ...UNREADABLE }), 'LICENSE', 'icalrecur_test.txt']
  expect(readdirSync(FOLDER).sort()).toEqual(known.sort())
  expect(RULES).toHaveLength(146)
})

describe.each(['Pacific/Auckland', 'America/Los_Angeles'])('on a machine in %s', (machine) => {
  beforeEach(() => {
    vi.stubEnv('TZ', machine)
    expect(new Intl.DateTimeFormat().resolvedOptions().timeZone).toBe(machine)
  })
  afterEach(() => void vi.unstubAllEnvs())

  test.each(Object.entries(EXPECTED))('%s has the right busy times', async (name, expected) => {
    const lines: string[] = []
    for (let year = 1997; year < 2028; year += 4) {
      const [from, to] = [Date.UTC(year, 0, 1, 5), Date.UTC(Math.min(year + 4, 2028), 0, 1, 5)]
      const { occurrences, unread } = await read(readFileSync(join(FOLDER, name)), from, to, 'America/New_York')
      expect(unread).toEqual([])
      for (const { start, end, busy } of occurrences)
        if (start >= from) lines.push(`${start} ${end} ${busy ? 'busy' : 'free'}`)
    }
    expect(`${lines.length} ${createHash('sha256').update(lines.sort().join('\n')).digest('hex').slice(0, 12)}`).toBe(
      expected,
    )
  })

  test.each(Object.entries(UNREADABLE))('%s names its fault', async (name, cause) => {
    const { unread } = await read(readFileSync(join(FOLDER, name)), Date.UTC(2027, 0), Date.UTC(2027, 1), 'UTC')
    expect(unread).toEqual([{ reason: expect.stringContaining(cause), mayBeBusy: true }])
  })

  test('each of libical’s rules gives its instances, or is named as ambiguous', async () => {
    const refused: string[] = []
    for (const { RRULE, DTSTART, INSTANCES, 'START-AT': startAt = DTSTART } of RULES) {
      const text = vcalendar(vevent('a', `DTSTART:${DTSTART}`, `RRULE:${RRULE}`))
      const { occurrences, unread } = await read(Buffer.from(text), timeOf(startAt), Date.UTC(2500, 0), 'UTC')
      refused.push(...unread.map(({ reason }) => reason))
      if (unread.length > 0) continue
      // libical has no answer for one. These are the years in which 30 December is a Monday, Tuesday or Wednesday of week 1.
      const listed: string[] = INSTANCES.includes('UNIMPLEMENTED')
        ? ['20251230', '20301230', '20311230']
        : INSTANCES.split(',')
      // The start of an event is an occurrence even if its rule would not give it.
      const expected = new Set([DTSTART, ...listed].filter(Boolean).map(timeOf))
      expect
        .soft(new Set(occurrences.map(({ start }) => start)), `${RRULE} from ${DTSTART}`)
        .toEqual(new Set([...expected].filter((time) => time >= timeOf(startAt))))
    }
    expect(refused).toEqual(Array(12).fill(expect.stringContaining('calendar programs read differently')))
  })
})
