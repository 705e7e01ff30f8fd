"""AP-LSTM: Xie, Wu and Wang, "New Word Detection in Ancient Chinese Literature". See docs/aplstm.md."""
