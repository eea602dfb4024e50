package dev.spar.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Finds the requests whose clients have gone. The JDK's server keeps its sockets to itself, and
 * reads none while a request is handled, so this asks Linux for its table of connections. On other
 * systems it finds none.
 */
final class HangUps {
  private static final List<Path> TABLES =
      List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"));
  private static final String ESTABLISHED = "01";
  private static final String LISTENING = "0A";
  private static final long LEAST_AGE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final String port;
  private Set<Exchange> missedLastTime = Set.of();

  HangUps(int port) {
    this.port = String.format(Locale.ROOT, ":%04X", port);
  }

  /**
   * A table that changes while it is read can lack a row, so a client must be missing twice
   * running.
   */
  void abandonAmong(Collection<Exchange> active) {
    long now = System.nanoTime();
    List<Exchange> slow =
        active.stream().filter(exchange -> now - exchange.startNanos > LEAST_AGE_NANOS).toList();
    Set<InetSocketAddress> peers = slow.isEmpty() ? null : peers();
    Set<Exchange> missed = new HashSet<>();
    for (Exchange exchange : slow) {
      if (peers != null && !peers.contains(exchange.peer())) {
        missed.add(exchange);
        if (missedLastTime.contains(exchange)) {
          exchange.context.abandon();
        }
      }
    }
    missedLastTime = missed;
  }

  /**
   * Those who are connected to the server's port; null if the tables do not even show the server.
   */
  private @Nullable Set<InetSocketAddress> peers() {
    Set<InetSocketAddress> peers = new HashSet<>();
    boolean listening = false;
    try {
      for (Path table : TABLES) {
        for (String row : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
          // A number, the local address, the remote address, the state, and more.
          String[] fields = row.strip().split(" +", 5);
          if (fields.length == 5 && fields[1].endsWith(port)) {
            listening |= fields[3].equals(LISTENING);
            if (fields[3].equals(ESTABLISHED)) {
              peers.add(address(fields[2]));
            }
          }
        }
      }
    } catch (IOException unreadable) {
      return null;
    }
    return listening ? peers : null;
  }

  /** The host is written as 32-bit words, each in the machine's byte order. */
  private static InetSocketAddress address(String hex) throws IOException {
    int colon = hex.indexOf(':');
    ByteBuffer host = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
    for (int at = 0; at < colon; at += 8) {
      host.putInt(HexFormat.fromHexDigits(hex, at, at + 8));
    }
    return new InetSocketAddress(
        InetAddress.getByAddress(host.array()),
        HexFormat.fromHexDigits(hex, colon + 1, hex.length()));
  }
}
