package dev.spar.core.job;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Headroom;
import dev.spar.core.error.SplException;
import dev.spar.core.tuning.TestMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One top-level run of a script, with its subroutines, calls and forks. */
public final class Job implements AutoCloseable {
  /** A resource that may be waiting for something outside when its job is cancelled. */
  public interface Interruptible extends AutoCloseable {
    /** Ends the wait. It is called on the cancelling thread. */
    void interrupt();
  }

  /** A reader that may have files to complete as it closes, unless the job is ending. */
  public interface Reader extends AutoCloseable {
    @Override
    void close();
  }

  private static final long PAUSE_NANOS = 1_000_000;
  private static final int CHECKS_A_PACE = 8;

  private final Settings settings;
  private final AccessPolicy access;
  private final Consumer<String> output;
  private final Map<Class<?>, Object> services;
  private final Memory memory;
  private final Namespace namespace;
  private final SharedVariables variables = new SharedVariables();
  private final Set<AutoCloseable> resources = new LinkedHashSet<>();
  private final List<Thread> helpers = new ArrayList<>(0);
  private @Nullable WorkerPool workers;
  private @Nullable ZoneId zone;
  private @Nullable Runnable pacer;
  private int checks;
  private volatile @Nullable String cancellation;
  private volatile boolean paused;

  /**
   * Set for good by the first pause, pacer or cancellation, so that a check reads only one field.
   */
  private volatile boolean signalled;

  private volatile boolean closed;
  private volatile boolean explaining;
  private volatile boolean showsPlans;

  /**
   * @param output takes what the script prints
   * @param services what higher layers lend to the job, by type; the map must be thread-safe
   */
  public Job(
      Settings settings,
      AccessPolicy access,
      Consumer<String> output,
      Map<Class<?>, Object> services) {
    this.settings = settings;
    this.access = access;
    this.output = output;
    this.services = services;
    namespace = (Namespace) services.getOrDefault(Namespace.class, Namespace.OF_PROCESS);
    memory = new Memory(this, settings);
    Headroom.keep();
  }

  public Settings settings() {
    return settings;
  }

  /** The zone in which instants are shown and taken apart. */
  public ZoneId zone() {
    ZoneId known = zone;
    if (known == null) {
      known = settings.zone(); // Threads that race here find the same immutable value.
      zone = known;
    }
    return known;
  }

  public AccessPolicy access() {
    return access;
  }

  public Memory memory() {
    return memory;
  }

  public Namespace namespace() {
    return namespace;
  }

  public SharedVariables variables() {
    return variables;
  }

  public boolean isExplaining() {
    return explaining || settings.isExplaining();
  }

  /** Makes it a job that runs only to show its plans, and so changes nothing outside. */
  public void explain() {
    explaining = true;
  }

  /** Whether even small chains become plans, because someone will look at them. */
  public boolean showsPlans() {
    return showsPlans || isExplaining();
  }

  public void showPlans() {
    showsPlans = true;
  }

  /** Gives it a service, in place of any that it has of that type. */
  public <T> void provide(Class<T> type, T service) {
    services.put(type, service);
  }

  public void print(String text) {
    output.accept(text);
  }

  public <T> @Nullable T service(Class<T> type) {
    return type.cast(services.get(type));
  }

  /** The job's one object of a type, such as its random generator, made when first asked for. */
  public <T> T service(Class<T> type, Supplier<T> maker) {
    return type.cast(services.computeIfAbsent(type, absent -> maker.get()));
  }

  /** The path that a script means by a file name, if it may read there. */
  public Path readable(String name) {
    if (isUrl(name)) {
      throw new SplException(
          ErrorCode.UNSUPPORTED,
          "a local file is needed here, not one in " + name.substring(0, name.indexOf(':')));
    }
    Path path;
    try {
      path = settings.home().resolve(name).normalize();
    } catch (InvalidPathException e) {
      throw SplException.badArgument("not a file name: " + e.getReason());
    }
    if (!access.allows(path)) {
      throw new SplException(
          ErrorCode.ACCESS_DENIED, name + " is outside the folder that scripts may use");
    }
    InputLog log = service(InputLog.class);
    if (log != null) {
      log.add(path);
    }
    return path;
  }

  /** Whether a name starts with a scheme, as {@code s3://bucket/key} does. */
  public static boolean isUrl(String name) {
    int end = name.indexOf("://");
    return end > 1 && name.substring(0, end).chars().allMatch(Character::isLetterOrDigit);
  }

  public Path writable(String name) {
    access.require(AccessPolicy.Permission.WRITE);
    return readable(name);
  }

  /** A new file for spilling. Whoever uses it should delete it; the job's end does in any case. */
  public Path temporaryFile() {
    String folder = settings.get("spl.tempPath");
    try {
      Path place =
          folder == null
              ? Path.of(System.getProperty("java.io.tmpdir"))
              : Files.createDirectories(settings.home().resolve(folder));
      Path file = Files.createTempFile(place, ScratchFiles.prefixIn(place), ".tmp");
      own(() -> Files.deleteIfExists(file));
      return file;
    } catch (IOException e) {
      throw new SplException(ErrorCode.IO, "cannot make a temporary file: " + e.getMessage(), e);
    }
  }

  /** Closes the resource when the job ends, unless it is {@linkplain #disown disowned} first. */
  public synchronized void own(AutoCloseable resource) {
    resources.add(resource);
  }

  public synchronized void disown(AutoCloseable resource) {
    resources.remove(resource);
  }

  public void cancel(String reason) {
    cancellation = reason;
    signalled = true;
    for (AutoCloseable resource : resources()) {
      if (resource instanceof Interruptible waiting) {
        waiting.interrupt();
      }
    }
  }

  /** Takes a cancellation back, for a job that goes on after the work that it ended. */
  public void resume() {
    cancellation = null;
  }

  /** While it is paused, its threads wait where they would see a cancellation. */
  public void pause(boolean waiting) {
    paused = waiting;
    signalled = true;
  }

  /** Sets what its threads run every few steps, and for each value of more than a kilobyte. */
  public void paceBy(Runnable action) {
    pacer = action;
    signalled = true;
  }

  void expectLargeValue() {
    if (pacer != null) {
      pacer.run();
    }
    checkCancelled();
  }

  public void checkCancelled() {
    if (signalled) {
      heedSignal();
    }
  }

  private void heedSignal() {
    if (pacer != null && ++checks % CHECKS_A_PACE == 0) { // Threads may lose a count; no matter.
      pacer.run();
    }
    while (paused && cancellation == null) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    String reason = cancellation;
    if (reason != null) {
      throw new SplException(ErrorCode.CANCELLED, reason);
    }
  }

  /** Work for another thread, which counts among the {@link #helpers} while it does it. */
  public Runnable helping(Runnable work) {
    return () -> {
      synchronized (helpers) {
        helpers.add(Thread.currentThread());
      }
      try {
        work.run();
      } finally {
        synchronized (helpers) {
          helpers.remove(Thread.currentThread());
        }
      }
    };
  }

  public List<Thread> helpers() {
    synchronized (helpers) {
      return List.copyOf(helpers);
    }
  }

  /** Lets another of the job's threads run the task, if one gets to it first. */
  public void offer(ClaimableTask<?> task) {
    if (settings.threads() > 1 && !TestMode.ON) {
      workers().offer(task);
    }
  }

  /**
   * Says that the caller is about to wait for tasks that it has offered. In the test mode, this is
   * when they start, out of order.
   */
  public void expect(Collection<? extends ClaimableTask<?>> tasks) {
    if (TestMode.ON && settings.threads() > 1) {
      workers().shuffle(tasks);
    }
  }

  /**
   * Runs {@code work} for 0 to {@code count - 1} on the job's threads. The lowest failure wins, and
   * later parts that have not begun by then are left out.
   */
  public void inParallel(int count, IntConsumer work) {
    List<ClaimableTask<Object>> tasks = new ArrayList<>(count);
    AtomicInteger failed = new AtomicInteger(count);
    for (int i = 0; i < count; i++) {
      int part = i;
      tasks.add(
          new ClaimableTask<>(
              () -> {
                checkCancelled();
                try {
                  if (part < failed.get()) {
                    work.accept(part);
                  }
                } catch (RuntimeException | Error e) {
                  failed.accumulateAndGet(part, Math::min);
                  throw e;
                }
                return null;
              }));
    }
    for (int i = 1; i < count; i++) {
      offer(tasks.get(i));
    }
    expect(tasks);
    tasks.forEach(ClaimableTask::tryRun);
    tasks.forEach(ClaimableTask::finish);
    tasks.forEach(ClaimableTask::result);
  }

  private synchronized WorkerPool workers() {
    WorkerPool known = workers;
    if (known == null) {
      known = new WorkerPool(this, settings.threads() - 1);
      workers = known;
    }
    return known;
  }

  /**
   * Ends a job that has not failed. Its readers close first, and the latest may read the others.
   */
  public void finish() {
    List<AutoCloseable> open = resources();
    try (this) {
      for (int i = open.size() - 1; i >= 0; i--) {
        if (open.get(i) instanceof Reader reader) {
          reader.close();
        }
      }
    }
  }

  private synchronized List<AutoCloseable> resources() {
    return List.copyOf(resources);
  }

  /** Whether it is cancelled or closed, so that no more work should begin. */
  public boolean isEnding() {
    return closed || cancellation != null;
  }

  /** Frees all that the job still holds, latest first; then reports the first failure to do so. */
  @Override
  public void close() {
    closed = true;
    List<AutoCloseable> open;
    synchronized (this) {
      open = new ArrayList<>(resources);
      resources.clear();
    }
    Exception failure = null;
    for (int i = open.size() - 1; i >= 0; i--) {
      try {
        open.get(i).close();
      } catch (Exception e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure instanceof SplException known
          ? known
          : new SplException(
              ErrorCode.IO, "cannot release a resource: " + failure.getMessage(), failure);
    }
  }
}
