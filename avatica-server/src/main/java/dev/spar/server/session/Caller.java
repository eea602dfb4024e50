package dev.spar.server.session;

import dev.spar.api.Spar;

/** Whom work is done for. The engine reaches only what they may, whichever protocol they speak. */
public final class Caller {
  private final String name;
  private final Spar engine;
  private final ScriptFinder scripts;
  private final boolean sendsCode;
  private final boolean seesAllJobs;
  private volatile boolean revoked;

  /**
   * @param sendsCode whether they may run their own scripts and SQL, and so see files, rather than
   *     only call the scripts that the finder has
   */
  public Caller(
      String name, Spar engine, ScriptFinder scripts, boolean sendsCode, boolean seesAllJobs) {
    this.name = name;
    this.engine = engine;
    this.scripts = scripts;
    this.sendsCode = sendsCode;
    this.seesAllJobs = seesAllJobs;
  }

  public String name() {
    return name;
  }

  public Spar engine() {
    return engine;
  }

  public ScriptFinder scripts() {
    return scripts;
  }

  public boolean sendsCode() {
    return sendsCode;
  }

  public void requireSendsCode() {
    if (!sendsCode) {
      throw new Failure(
          "ACCESS_DENIED",
          "the token "
              + name
              + " may only call scripts by name, with constants or bound values [ACCESS_DENIED]");
    }
  }

  boolean seesJobsOf(Caller owner) {
    return seesAllJobs || owner == this;
  }

  /** Their jobs will be stopped, and their connections closed. */
  public void revoke() {
    revoked = true;
  }

  public boolean isRevoked() {
    return revoked;
  }
}
