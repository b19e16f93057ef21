global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

# Compose answers a service's name with the address of every replica.
scrape_configs:
  - job_name: tether-api
    dns_sd_configs:
      - { names: [api], type: A, port: 8080 }
  - job_name: tether-worker
    dns_sd_configs:
      - { names: [worker], type: A, port: 9100 }
