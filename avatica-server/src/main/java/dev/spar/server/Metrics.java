package dev.spar.server;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Counts requests, and writes the server's figures in Prometheus's text format. None names a caller
 * or a script.
 */
final class Metrics {
  static final String MEDIA_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private static final double[] BUCKET_SECONDS = {0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300};

  private record Reading(String name, String type, String help, Supplier<Number> value) {}

  /** The requests of one protocol. The last bucket is for those that take longer than any bound. */
  private static final class Traffic {
    final Map<String, LongAdder> byStatus = new ConcurrentHashMap<>();
    final LongAdder[] buckets =
        Stream.generate(LongAdder::new).limit(BUCKET_SECONDS.length + 1L).toArray(LongAdder[]::new);
    final LongAdder nanos = new LongAdder();
  }

  private final Map<String, Traffic> byProtocol = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> errors = new ConcurrentHashMap<>();
  private final List<Reading> readings = new CopyOnWriteArrayList<>();

  Metrics() {
    Runtime jvm = Runtime.getRuntime();
    long started = Instant.now().getEpochSecond();
    gauge("spar_start_time_seconds", "When the server started, since 1970.", () -> started);
    gauge(
        "spar_heap_used_bytes",
        "The heap in use, garbage included.",
        () -> jvm.totalMemory() - jvm.freeMemory());
    gauge("spar_heap_max_bytes", "The heap's limit.", jvm::maxMemory);
    gauge(
        "spar_threads",
        "Live threads.",
        () -> ManagementFactory.getThreadMXBean().getThreadCount());
    counter(
        "process_cpu_seconds_total",
        "CPU time of the process.",
        () ->
            ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis()
                / 1e3);
  }

  void gauge(String name, String help, Supplier<Number> value) {
    readings.add(new Reading(name, "gauge", help, value));
  }

  void counter(String name, String help, Supplier<Number> value) {
    readings.add(new Reading(name, "counter", help, value));
  }

  void count(String protocol, Exchange finished, long nanos) {
    Traffic traffic = byProtocol.computeIfAbsent(protocol, absent -> new Traffic());
    traffic.byStatus.computeIfAbsent(finished.outcome(), absent -> new LongAdder()).increment();
    int bucket = Arrays.binarySearch(BUCKET_SECONDS, nanos / 1e9);
    traffic.buckets[bucket < 0 ? -bucket - 1 : bucket].increment();
    traffic.nanos.add(nanos);
    if (!finished.error().isEmpty()) {
      errors.computeIfAbsent(finished.error(), absent -> new LongAdder()).increment();
    }
  }

  String text() {
    StringBuilder out = new StringBuilder();
    Map<String, Traffic> protocols = new TreeMap<>(byProtocol);
    heading(out, "spar_requests_total", "counter", "Requests that have ended.");
    protocols.forEach(
        (protocol, traffic) ->
            new TreeMap<>(traffic.byStatus)
                .forEach(
                    (status, count) ->
                        out.append(
                            "spar_requests_total{protocol=\"%s\",status=\"%s\"} %s\n"
                                .formatted(protocol, status, count))));
    heading(out, "spar_errors_total", "counter", "Requests that failed, those of JDBC too.");
    new TreeMap<>(errors)
        .forEach(
            (code, count) ->
                out.append("spar_errors_total{code=\"%s\"} %s\n".formatted(code, count)));
    heading(
        out,
        "spar_request_duration_seconds",
        "histogram",
        "From a request's start to its reply's end.");
    protocols.forEach((protocol, traffic) -> histogram(out, protocol, traffic));
    for (Reading reading : readings) {
      heading(out, reading.name, reading.type, reading.help);
      out.append(reading.name).append(' ').append(reading.value.get()).append('\n');
    }
    return out.toString();
  }

  private static void heading(StringBuilder out, String name, String type, String help) {
    out.append("# HELP %s %s\n# TYPE %s %s\n".formatted(name, help, name, type));
  }

  private static void histogram(StringBuilder out, String protocol, Traffic traffic) {
    long count = 0;
    for (int i = 0; i < traffic.buckets.length; i++) {
      count += traffic.buckets[i].sum();
      Object bound = i < BUCKET_SECONDS.length ? (Object) BUCKET_SECONDS[i] : "+Inf";
      out.append(
          "spar_request_duration_seconds_bucket{protocol=\"%s\",le=\"%s\"} %s\n"
              .formatted(protocol, bound, count));
    }
    out.append(
        "spar_request_duration_seconds_sum{protocol=\"%s\"} %s\n"
            .formatted(protocol, traffic.nanos.sum() / 1e9));
    out.append(
        "spar_request_duration_seconds_count{protocol=\"%s\"} %s\n".formatted(protocol, count));
  }
}
