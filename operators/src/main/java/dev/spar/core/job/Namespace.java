package dev.spar.core.job;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What jobs share by name: {@code env} variables, registered scripts and locks. A process has one,
 * unless a server keeps its callers apart.
 */
public final class Namespace {
  public static final Namespace OF_PROCESS = new Namespace();

  private final SharedVariables variables = new SharedVariables();
  private final Map<String, String> scripts = new ConcurrentHashMap<>();

  public SharedVariables variables() {
    return variables;
  }

  /** The files of the scripts that can be called like functions, by those functions' names. */
  public Map<String, String> scripts() {
    return scripts;
  }
}
