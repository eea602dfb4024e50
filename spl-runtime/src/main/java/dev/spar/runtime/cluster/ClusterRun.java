package dev.spar.runtime.cluster;

import dev.spar.core.cluster.Cluster;
import dev.spar.core.data.Column;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Pull;
import dev.spar.core.job.Job;
import dev.spar.core.job.Memory;
import dev.spar.core.spill.SpillFile;
import dev.spar.core.tuning.Thresholds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The driver's side of one piece of work on a cluster: a shipment, and the stages that use it. */
public final class ClusterRun implements AutoCloseable {
  public static final int MOST_TASKS = 1 << RunningTask.NUMBER_BITS;

  private final Job job;
  private final Cluster cluster;
  private final Shipment shipment;
  private final Cluster.Run run;

  /**
   * @param shared all that more than one task needs
   */
  public ClusterRun(Job job, Object hosts, Object shared, Location location) {
    this.job = job;
    ByteArrayOutputStream objects = new ByteArrayOutputStream();
    shipment = Shipment.pack(shared, objects);
    cluster = Clusters.connect(job, hosts);
    byte[] header =
        Shipment.EMPTY.encode(new TaskRunner.Header(JobSetup.of(job), objects.toByteArray()));
    run =
        cluster.start(
            ("Spar " + location.script() + " " + location.cell()).replace("  ", " "),
            header,
            TaskRunner.class.getName());
    job.own(this);
  }

  public int slots() {
    return cluster.slots();
  }

  /** How a stage's blocks are used. */
  public enum Use {
    /** The driver reads them in order, and may stop before it meets a task's error. */
    STREAMED,
    /** The driver reads all of them, or they are the first input of the next stage. */
    WHOLE,
    SECOND_INPUT,
    /** See {@link Cluster.Stage#isKept}. */
    KEPT
  }

  public Cluster.Stage stage(
      int tasks, IntFunction<TaskWork> work, List<Cluster.Stage> inputs, Use use) {
    List<byte[]> orders = new ArrayList<>();
    for (int task = 0; task < tasks; task++) {
      orders.add(
          shipment.encode(
              new TaskRunner.Order(
                  work.apply(task), task, use == Use.SECOND_INPUT ? 1 : 0, use == Use.STREAMED)));
    }
    return new Cluster.Stage(orders, inputs, use == Use.KEPT);
  }

  /** All that a stage's tasks send to the driver, task after task. */
  public Pull<Object> messages(Cluster.Stage stage) {
    return new Messages(stage, stage.tasks.size());
  }

  /** Likewise, but tasks run only a little ahead of the reader. */
  public Pull<Object> messagesOnDemand(Cluster.Stage stage) {
    return new Messages(stage, 2 * slots());
  }

  @Override
  public void close() {
    job.disown(this);
    run.close();
  }

  /** Runs tasks in waves. What memory cannot hold of a wave's results waits on disk. */
  private final class Messages implements Pull<Object> {
    private final Cluster.Stage stage;
    private final int waveTasks;
    private final Memory.Reservation memory = job.memory().reservation();
    private final Map<Integer, Queue<Supplier<byte[]>>> results = new HashMap<>();
    private SpillFile spill = new SpillFile(new Execution(job));
    private long heldBytes;
    private int current;
    private int started;

    Messages(Cluster.Stage stage, int waveTasks) {
      this.stage = stage;
      this.waveTasks = waveTasks;
    }

    @Override
    public @Nullable Object next() {
      while (current < stage.tasks.size()) {
        if (current == started) {
          runWave();
        }
        Supplier<byte[]> block = Objects.requireNonNull(results.get(current)).poll();
        Object message = block == null ? null : shipment.decode(block.get(), job);
        if (message instanceof TaskFailure failure) {
          throw failure.error();
        } else if (message instanceof TaskRunner.Printed printed) {
          job.print(printed.text());
        } else if (message != null) {
          return message;
        } else {
          current++;
        }
      }
      return null;
    }

    private void runWave() {
      release();
      spill = new SpillFile(new Execution(job));
      int end = Math.min(stage.tasks.size(), started + waveTasks);
      byte[] abort;
      try {
        abort = run.collect(stage, started, end, this::hold, job::checkCancelled);
      } catch (IOException e) {
        throw new SplException(ErrorCode.IO, "the cluster has failed: " + e.getMessage(), e);
      }
      if (abort != null) {
        throw ((TaskFailure) Objects.requireNonNull(Shipment.EMPTY.decode(abort, job))).error();
      }
      started = end;
    }

    private synchronized void hold(List<byte[]> blocks, int task) {
      if (current == stage.tasks.size()) {
        return; // The task ended after its run was given up, and nothing would free its blocks.
      }
      Queue<Supplier<byte[]>> own = new ArrayDeque<>();
      SpillFile file = spill;
      for (byte[] block : blocks) {
        heldBytes += block.length;
        if (heldBytes < Thresholds.CLUSTER_HELD_BYTES && memory.tryGrow(block.length)) {
          own.add(() -> block);
        } else {
          int number = file.write(Column.of((Object) block));
          own.add(() -> (byte[]) Objects.requireNonNull(file.read(number)[0].get(0)));
        }
      }
      results.put(task, own);
    }

    private synchronized void release() {
      results.clear();
      heldBytes = 0;
      memory.close();
      spill.close();
    }

    @Override
    public void close() {
      current = stage.tasks.size();
      release();
    }
  }
}
