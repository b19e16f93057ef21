# promtool test rules deploy/alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: A healthy instance is quiet
    interval: 1m
    input_series:
      - { series: 'up{job="tether-api", instance="a"}', values: 1x20 }
      - { series: 'up{job="tether-worker", instance="b"}', values: 1x20 }
      - { series: 'up{job="tether-worker", instance="c"}', values: 0x20 }
      - { series: 'tether_open_turns{job="tether-api", instance="a"}', values: 3x20 }
      - { series: tether_oldest_turn_seconds, values: 20x20 }
      - { series: 'tether_turns_total{outcome="answered"}', values: 0+100x20 }
      - { series: 'tether_turns_total{outcome="no_answer"}', values: 0+1x20 }
      - { series: 'tether_tool_attempts_total{status="refused"}', values: 0+100x20 }
      - { series: 'tether_webhook_attempts_total{status="delivered"}', values: 0+100x20 }
      - { series: 'tether_webhook_attempts_total{status="failed"}', values: 0+1x20 }
      - { series: 'tether_actions_total{status="unknown"}', values: 1x20 }
      - { series: 'tether_own_model_attempts_total{status="billing"}', values: 0+10x20 }
      - { series: tether_fallback_replies_total, values: 0x10 3x10 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 20m, exp_samples: [] }

  - name: An instance that is gone fires both
    interval: 1m
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="TetherApiDown"}', value: 1 }
          - { labels: '{alertname="TetherWorkersDown"}', value: 1 }

  - name: Each fault fires its alert
    interval: 1m
    input_series:
      - { series: 'up{job="tether-api", instance="a"}', values: 1x20 }
      - { series: 'up{job="tether-worker", instance="b"}', values: 1x20 }
      - { series: tether_oldest_turn_seconds, values: 0+60x20 }
      - { series: 'tether_queue_seconds_bucket{le="5"}', values: 0x20 }
      - { series: 'tether_queue_seconds_bucket{le="+Inf"}', values: 0+10x20 }
      - { series: 'tether_turns_total{outcome="busy"}', values: 0+10x20 }
      - { series: 'tether_requests_total{status="500"}', values: 0+10x20 }
      - { series: 'tether_model_attempts_total{status="billing"}', values: 0x15 1x5 }
      - { series: tether_fallback_replies_total, values: 0+10x20 }
      - { series: 'tether_tool_attempts_total{status="timeout"}', values: 0+10x20 }
      - { series: 'tether_webhook_attempts_total{status="failed"}', values: 0+10x20 }
      - { series: 'tether_actions_total{status="unknown"}', values: 0x15 1x5 }
      - { series: 'tether_chore_failures_total{chore="retention"}', values: 0+6x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TetherDatabaseDown"}', value: 1 }
          - { labels: '{alertname="TetherTurnsStuck"}', value: 1 }
          - { labels: '{alertname="TetherQueueSlow"}', value: 1 }
          - { labels: '{alertname="TetherTurnsFailing"}', value: 1 }
          - { labels: '{alertname="TetherApiErrors"}', value: 1 }
          - { labels: '{alertname="TetherProviderRefuses"}', value: 1 }
          - { labels: '{alertname="TetherOnFallback"}', value: 1 }
          - { labels: '{alertname="TetherToolsFailing"}', value: 1 }
          - { labels: '{alertname="TetherWebhooksFailing"}', value: 1 }
          - { labels: '{alertname="TetherActionInDoubt"}', value: 1 }
          - { labels: '{alertname="TetherChoreFailing"}', value: 1 }
