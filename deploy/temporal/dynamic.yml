# Without it, one tenant's backlog delays every other tenant.
matching.enableFairness:
  - value: true
# Fairness holds within a partition, and a queue has four by default.
matching.numTaskqueueReadPartitions:
  - value: 1
matching.numTaskqueueWritePartitions:
  - value: 1
# A worker runs the activities it schedules without a trip through the queue.
system.enableActivityEagerExecution:
  - value: true
# The default rate makes every step of a turn wait for the next poll.
history.transferProcessorMaxPollRPS:
  - value: 1000
