package dev.spar.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** s3proxy in a process of its own, on loopback, with its buckets in a folder. */
record S3Proxy(Process process, int port) implements AutoCloseable {
  static final String KEY_ID = "TESTKEYID";
  static final String SECRET = "test-secret-value";

  static S3Proxy start(Path folder) throws Exception {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path configuration =
        Files.write(
            folder.resolve("s3proxy.conf"),
            List.of(
                "s3proxy.endpoint=http://127.0.0.1:" + port,
                "s3proxy.authorization=aws-v2-or-v4",
                "s3proxy.identity=" + KEY_ID,
                "s3proxy.credential=" + SECRET,
                "jclouds.identity=unused",
                "jclouds.credential=unused",
                "jclouds.provider=filesystem-nio2",
                "jclouds.filesystem.basedir="
                    + Files.createDirectories(folder.resolve("data"))
                        .toString()
                        .replace('\\', '/')));
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                System.getProperty("s3proxy.jar"),
                "--properties",
                configuration.toString())
            .redirectErrorStream(true)
            .start();
    S3Proxy proxy = new S3Proxy(process, port);
    try {
      proxy.started().get(90, TimeUnit.SECONDS);
      return proxy;
    } catch (Exception e) {
      proxy.close();
      throw e;
    }
  }

  /** Its own log says when it listens, so a port that another program took is never used. */
  private CompletableFuture<Void> started() {
    CompletableFuture<Void> started = new CompletableFuture<>();
    Thread reader =
        new Thread(
            () -> {
              StringBuilder log = new StringBuilder();
              try (BufferedReader lines = process.inputReader(UTF_8)) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                  log.append(started.isDone() ? "" : line + "\n");
                  if (line.contains("Started") && line.contains(":" + port)) {
                    started.complete(null);
                  }
                }
              } catch (IOException e) {
                log.append(e);
              }
              started.completeExceptionally(new IOException("s3proxy ended:\n" + log));
            });
    reader.setDaemon(true);
    reader.start();
    return started;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
