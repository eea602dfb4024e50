package dev.spar.server;

import dev.spar.api.Spar;
import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Failures;
import dev.spar.jdbc.RemoteDriver;
import dev.spar.jdbc.SparDriver;
import dev.spar.server.session.Caller;
import dev.spar.server.session.EngineSession;
import dev.spar.server.session.Failure;
import dev.spar.server.session.Jobs;
import dev.spar.server.session.ScriptFinder;
import java.nio.file.Files;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.calcite.avatica.ConnectStringParser;
import org.apache.calcite.avatica.DriverVersion;

/**
 * The driver for {@code jdbc:spl:} and {@code jdbc:spl:home=DIR;threads=2}, which runs scripts
 * here.
 */
public class EmbeddedDriver extends SparDriver {
  private static final String PREFIX = "jdbc:spl:";

  private static final Set<String> NOT_SETTINGS =
      Set.of("user", "username", "password", "fetch_size", "onlyserver", "debugmode");
  private static final int MOST_ENGINES = 64;

  /**
   * Connections with the same settings share compiled scripts, and one run of the start-up script.
   */
  private static final Map<Map<String, String>, Spar> ENGINES = new ConcurrentHashMap<>();

  static {
    register(new EmbeddedDriver());
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(PREFIX) && !RemoteDriver.isRemote(url);
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return version("Spar embedded JDBC driver", "Spar");
  }

  @Override
  protected Properties optionsIn(String url) throws SQLException {
    return ConnectStringParser.parse(url.substring(PREFIX.length()));
  }

  @Override
  protected ConnectionTarget open(String url, Map<String, String> options) throws SQLException {
    Map<String, String> settings = new HashMap<>();
    options.forEach(
        (name, value) -> {
          String lower = name.toLowerCase(Locale.ROOT);
          if (!NOT_SETTINGS.contains(lower)) {
            // No setting starts with a capital, so CONFIG and Home are taken for what they mean.
            settings.put("spl." + (name.matches("[A-Z].*") ? lower : name), value);
          }
        });
    try {
      Spar engine = engineWith(settings);
      return new EngineSession(
          new Caller("", engine, new ScriptFinder(engine, resources()), true, false),
          Jobs.UNLIMITED);
    } catch (RuntimeException e) {
      throw Failures.of(Failures.NO_CONNECTION, Failure.of(e).text());
    }
  }

  /** The application's class path. */
  protected static ClassLoader resources() {
    return Objects.requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), EmbeddedDriver.class.getClassLoader());
  }

  private static synchronized Spar engineWith(Map<String, String> settings) {
    Spar engine = ENGINES.get(settings);
    if (engine == null) {
      Spar.Builder builder = Spar.builder();
      settings.forEach(builder::set);
      engine = builder.open();
      if (!Files.isDirectory(engine.home())) {
        throw new Failure("IO", "there is no folder " + engine.home());
      } else if (ENGINES.size() >= MOST_ENGINES) {
        ENGINES.clear();
      }
      ENGINES.put(settings, engine);
    }
    return engine;
  }
}
