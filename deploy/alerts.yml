# docs/operations.md says what to do about each.
groups:
  - name: tether
    rules:
      - alert: TetherApiDown
        expr: absent(up{job="tether-api"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: No API process answers. }

      - alert: TetherWorkersDown
        expr: absent(up{job="tether-worker"} == 1)
        for: 1m
        labels: { severity: critical }
        annotations: { summary: No worker answers. }

      - alert: TetherDatabaseDown
        expr: up{job="tether-api"} == 1 unless on (job, instance) tether_open_turns
        for: 1m
        labels: { severity: critical }
        annotations: { summary: The API cannot read Postgres. }

      - alert: TetherTurnsStuck
        expr: max(tether_oldest_turn_seconds) > 300
        labels: { severity: critical }
        annotations: { summary: A turn has been open for five minutes. }

      - alert: TetherQueueSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(tether_queue_seconds_bucket[5m]))) > 2.5
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Turns are waiting for workers. }

      - alert: TetherTurnsFailing
        expr: |
          sum(rate(tether_turns_total{outcome=~"busy|no_answer"}[5m]))
            / sum(rate(tether_turns_total[5m])) > 0.05
        for: 10m
        labels: { severity: critical }
        annotations: { summary: Over 5% of turns get no answer. }

      - alert: TetherApiErrors
        expr: |
          sum(rate(tether_requests_total{status="500"}[5m]))
            / sum(rate(tether_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations: { summary: Over 1% of requests fail inside Tether. }

      - alert: TetherProviderRefuses
        expr: sum by (status) (increase(tether_model_attempts_total{status=~"billing|denied"}[10m])) > 0
        labels: { severity: critical }
        annotations: { summary: The provider refuses the account or its key. }

      - alert: TetherOnFallback
        expr: sum(rate(tether_fallback_replies_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: A fallback has been answering for the main model. }

      - alert: TetherToolsFailing
        expr: |
          sum(rate(tether_tool_attempts_total{status=~"failed|timeout|unreachable"}[5m]))
            / sum(rate(tether_tool_attempts_total[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Over a quarter of tool attempts fail. }

      - alert: TetherWebhooksFailing
        expr: |
          sum(rate(tether_webhook_attempts_total{status="failed"}[30m]))
            / sum(rate(tether_webhook_attempts_total[30m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Over a quarter of attempts to deliver events fail. }

      - alert: TetherActionInDoubt
        expr: sum(increase(tether_actions_total{status="unknown"}[15m])) > 0
        labels: { severity: warning }
        annotations: { summary: A write may or may not have run. }

      - alert: TetherChoreFailing
        expr: sum by (chore) (increase(tether_chore_failures_total[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations: { summary: The reconciler keeps failing at a chore. }
