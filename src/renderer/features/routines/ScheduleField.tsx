import { CalendarClock, CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Zone } from '../../../../schemas/types.generated.ts'
import { formatTime } from '../../../../schemas/values.ts'
import { useScheduleReading } from '../../data/routines.ts'
import { type Binding, Input } from '../../ui/fields.tsx'
import { Notice } from '../../ui/Notice.tsx'
import { Text } from '../../ui/Text.tsx'
import { useSettled } from '../../ui/use-settled.ts'

/** The person's words, and under them what the app makes of those. */
export function ScheduleField({ zone, ...words }: Binding & { zone: Zone }): ReactNode {
  const settled = useSettled(words.value)
  const { data: reading, error } = useScheduleReading(settled, zone)
  const isBlank = settled.trim() === ''
  return (
    <>
      <Input
        label="When, in your own words"
        placeholder="every weekday at 8"
        autoComplete="off"
        maxLength={200}
        required
        {...words}
      />
      <output className="schedule-reading" aria-label="How it is understood">
        {!isBlank && error && (
          <Notice tone="caution" icon={CircleAlert}>
            <Text>{error.message}</Text>
          </Notice>
        )}
        {!isBlank && !error && reading && (
          <Notice tone="accent" icon={CalendarClock} title={reading.when}>
            {reading.notes.length > 0 && <p>{reading.notes.join(' ')}</p>}
            <ol className="next-runs" aria-label="The next runs">
              {reading.next.map((time) => (
                <li key={time.instant}>{formatTime(time)}</li>
              ))}
            </ol>
          </Notice>
        )}
      </output>
    </>
  )
}
