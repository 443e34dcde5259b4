import { ChevronLeft } from 'lucide-react'
import type { ReactNode } from 'react'
import { navigate } from '../data/route.ts'
import { Button } from './Button.tsx'

export function BackTo({ page, children }: { page: 'history' | 'bundle' | 'routines'; children: string }): ReactNode {
  return (
    <div className="back-to">
      <Button look="link" icon={ChevronLeft} onPress={() => navigate({ page })}>
        {children}
      </Button>
    </div>
  )
}
