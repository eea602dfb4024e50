package com.esproc.jdbc;

import dev.spar.jdbc.ConnectionTarget;
import dev.spar.jdbc.Failures;
import dev.spar.server.EmbeddedDriver;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.apache.calcite.avatica.DriverVersion;

/** The driver for {@code jdbc:esproc:local://?name=value&name=value}. */
public final class InternalDriver extends EmbeddedDriver {
  private static final String PREFIX = "jdbc:esproc:local:";
  private static final String USUAL_CONFIG = "raqsoftConfig.xml";

  /** Copies of configuration files that are inside jars, by their URL. */
  private static final Map<String, Path> UNPACKED = new HashMap<>();

  static {
    register(new InternalDriver());
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  @Override
  protected String getConnectStringPrefix() {
    return PREFIX;
  }

  @Override
  protected DriverVersion createDriverVersion() {
    return version("Spar embedded JDBC driver", "esProc");
  }

  @Override
  protected Properties optionsIn(String url) {
    Properties options = new Properties();
    for (String option : url.substring(url.indexOf('?') + 1).split("&")) {
      String[] parts = option.split("=", 2);
      if (parts.length == 2) {
        options.setProperty(parts[0].strip().toLowerCase(Locale.ROOT), parts[1].strip());
      }
    }
    return options;
  }

  @Override
  protected ConnectionTarget open(String url, Map<String, String> options) throws SQLException {
    if (Boolean.parseBoolean(options.get("onlyserver"))) {
      throw Failures.of(
          Failures.UNSUPPORTED,
          "onlyServer needs a cluster; for a server, use jdbc:spl:http://HOST:PORT");
    }
    String named = options.get("config");
    if (named == null || !Files.isRegularFile(Path.of(named))) {
      URL resource = resources().getResource(named == null ? USUAL_CONFIG : named);
      if (resource != null) {
        options.put("config", fileOf(resource).toString());
      }
    }
    return super.open(url, options);
  }

  private static synchronized Path fileOf(URL resource) throws SQLException {
    try {
      if (resource.getProtocol().equals("file")) {
        return Path.of(resource.toURI());
      }
      Path copy = UNPACKED.get(resource.toString());
      if (copy == null) {
        copy = Files.createTempFile("spar", ".xml");
        copy.toFile().deleteOnExit();
        try (InputStream packed = resource.openStream()) {
          Files.write(copy, packed.readAllBytes());
        }
        UNPACKED.put(resource.toString(), copy);
      }
      return copy;
    } catch (IOException | URISyntaxException e) {
      throw new SQLException(
          "cannot read the configuration file " + resource, Failures.NO_CONNECTION, e);
    }
  }
}
