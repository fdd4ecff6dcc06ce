package org.cryptoenergy.host;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.cryptoenergy.engine.Engine;
import org.cryptoenergy.engine.Journal;
import org.cryptoenergy.engine.Plan;

/** Runs a plan on a desktop JVM: {@code HostMain PLAN JOURNAL}. */
public final class HostMain {
  private HostMain() {}

  public static void main(String[] args) throws Exception {
    new Tether().start();
    try (InputStream plan = new FileInputStream(args[0]);
        OutputStream journal = new FileOutputStream(args[1])) {
      new Engine(new HostShell(), Plan.read(plan), new Journal(journal)).run();
    }
    // Exit would wait 0.3 s for the tether's read, so this asks the parent to end that read.
    System.out.close();
    // A provider's own threads must not keep the process alive.
    Runtime.getRuntime().halt(0);
  }

  /** Ends the JVM when standard input closes, as it does when the parent is killed. */
  private static final class Tether extends Thread {
    Tether() {
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        System.in.read();
      } catch (IOException e) {
        throw new IllegalStateException(e);
      } finally {
        Runtime.getRuntime().halt(1);
      }
    }
  }
}
