package dev.spar.bench;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.spar.api.Spar;
import dev.spar.server.Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * Small HTTP calls of a script file from 32 clients, each answer checked, with the access log on.
 * The server is on loopback in this process, whose heap, threads and files are shown as it goes.
 */
public final class HttpLoad {
  private static final int CLIENTS = 32;
  private static final int WARM_UP_SECONDS = 10;
  private static final int REPORTS = 6;
  private static final UnixOperatingSystemMXBean SYSTEM =
      (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

  private static final LongAdder right = new LongAdder();
  private static final LongAdder wrong = new LongAdder();
  private static volatile boolean running = true;

  public static void main(String[] arguments) throws Exception {
    int seconds = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 60;
    Path root = Files.createTempDirectory("spar-load");
    Path script = Files.writeString(root.resolve("add.spl"), "#a=0\n#b=0\nreturn a+b");
    Path logFile = root.resolve("access.log");
    try (PrintStream log = new PrintStream(logFile.toFile());
        Server server =
            Server.builder(Spar.open()).root(root).port(0).accessLog(log::println).start()) {
      for (int client = 0; client < CLIENTS; client++) {
        long own = client * 1_000_000_000L;
        new Thread(() -> ask(server, own)).start();
      }
      Thread.sleep(WARM_UP_SECONDS * 1000L);
      watch(seconds);
      running = false;
    } finally {
      for (Path made : List.of(script, logFile, root)) {
        Files.delete(made);
      }
    }
    System.exit(wrong.sum() == 0 ? 0 : 1);
  }

  private static void watch(int seconds) throws InterruptedException {
    long start = System.nanoTime();
    long cpu = SYSTEM.getProcessCpuTime();
    long before = right.sum();
    for (int report = 0; report <= REPORTS; report++) {
      Thread.sleep(report == 0 ? 0 : seconds * 1000L / REPORTS);
      System.gc();
      System.out.printf(
          "%3.0f s %,10d calls  heap %5.1f MB  threads %d  open files %d%n",
          (System.nanoTime() - start) / 1e9,
          right.sum() - before,
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
          ManagementFactory.getThreadMXBean().getThreadCount(),
          SYSTEM.getOpenFileDescriptorCount());
    }
    double calls = right.sum() - before;
    System.out.printf(
        "%,.0f calls a second, %,.0f a CPU second (clients included), %d wrong or failed%n",
        calls * 1e9 / (System.nanoTime() - start),
        calls * 1e9 / (SYSTEM.getProcessCpuTime() - cpu),
        wrong.sum());
  }

  /** A bare socket, to leave the cores to the server. Each reply's body is one line. */
  private static void ask(Server server, long own) {
    String rest =
        " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer " + server.token() + "\r\n\r\n";
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.url().getPort())) {
      socket.setTcpNoDelay(true);
      BufferedReader reply =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
      for (long call = 0; running; call++) {
        socket
            .getOutputStream()
            .write(("GET /scripts/add?a=" + own + "&b=" + call + rest).getBytes(US_ASCII));
        boolean ok = reply.readLine().startsWith("HTTP/1.1 200");
        while (!reply.readLine().isEmpty()) {
          // Headers.
        }
        ok &= reply.readLine().equals(String.valueOf(own + call));
        (ok ? right : wrong).add(running ? 1 : 0);
      }
    } catch (IOException | RuntimeException e) {
      wrong.add(running ? 1 : 0);
    }
  }
}
